"""The Celery application. Each app declares its work in its own tasks.py."""

import os
import ssl

from celery import Celery
from django.conf import settings
from kombu import Exchange, Queue

from webapp.core.jobs.models import QUEUES, Lane

# These would override the settings below, and they belong to some other program.
for name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[name]

app = Celery("mien", fixups=[])
app.conf.update(
    imports=settings.TASK_MODULES,
    task_queues=[Queue(lane, Exchange(lane), lane) for lane in QUEUES],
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
        broker_url="sqlite://localhost",  # kombu warns of an address with no host
        broker_transport="webapp.core.jobs.broker:Transport",
        broker_transport_options={"file": str(settings.BROKER_FILE)},
    )
