"""The Celery application. Its one task takes jobs from a lane until that is empty."""

import logging
import os
import ssl
import time
from contextlib import suppress

from celery import Celery
from django.conf import settings
from django.db import Error, connection
from kombu import Exchange, Queue
from kombu.exceptions import OperationalError

from webapp.core.jobs import running
from webapp.core.jobs.models import Job, Lane

PASS_ON_SECONDS = 0.1

log = logging.getLogger(__name__)

# These would override the settings below, and they belong to some other program.
for name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[name]

app = Celery("mien", fixups=[])
app.conf.update(
    task_queues=[Queue(lane, Exchange(lane), lane) for lane in Lane.values],
    task_default_queue=Lane.QUICK.value,
    task_acks_late=True,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        # Unless told to, kombu checks no certificate.
        broker_use_ssl=settings.REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        broker_transport_options={"socket_connect_timeout": 5, "socket_timeout": 30, "socket_keepalive": True},
        task_publish_retry_policy={"max_retries": 1},
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
else:
    app.conf.update(
        broker_url="sqlite://",
        broker_transport="webapp.core.jobs.broker:Transport",
        broker_transport_options={"file": str(settings.BROKER_FILE)},
    )


@app.task(name="mien.work")
def work(lane: str) -> None:
    try:
        # Between segments, the workers of long recordings help with a backlog of short ones.
        for claim in running.claims([Lane.QUICK, Lane.LONG] if lane == Lane.LONG else [lane]):
            if lane == Lane.LIVE:  # this thread may never come back for a second job
                wake_another(lane)
            running.run(claim)
        if lane == Lane.LIVE:  # a camera may have been left to a worker that has fewer
            time.sleep(PASS_ON_SECONDS)
            wake_another(lane)
    except Error as error:
        log.warning("No job could be taken, and the sweeper will ask again: %s", error)
    finally:
        connection.close()


def wake(lane: str) -> bool:
    try:
        work.apply_async([lane], queue=lane)
    except OperationalError as error:
        log.warning("No worker could be woken, and the sweeper will try again: %s", error)
        return False
    return True


def wake_another(lane: str) -> None:
    with suppress(Error):
        if Job.objects.filter(lane=lane, claim=None).exists():
            wake(lane)


def create_queues() -> None:
    """Done once before the workers start, which would otherwise race to create the broker's tables."""
    with app.connection_for_write() as connection:
        for queue in app.conf.task_queues:
            queue.bind(connection).declare()
