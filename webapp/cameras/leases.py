"""Each camera and each folder is one job that never ends. The claim on that job is the lease."""

from webapp.core.jobs import queueing
from webapp.core.jobs.models import Job, Lane

CAMERA, FOLDER = "cameras", "folders"


def start(module: str, source: int) -> None:
    """Whoever watched it before can write no more."""
    stop(module, source)
    handlers = {"handler": f"webapp.cameras.{module}.watch", "on_failure": f"webapp.cameras.{module}.start_again"}
    queueing.enqueue([Job(**handlers, arguments={"source": source}, subject=f"{module}:{source}", lane=Lane.LIVE)])


def stop(module: str, source: int) -> None:
    Job.objects.filter(subject=f"{module}:{source}").delete()
