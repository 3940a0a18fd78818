"""
What every process of the launcher's needs. It is imported once, in the process from which they are forked, so they
start at once and share its memory. Nothing here may start a thread, open a connection or load a model.
"""

import gc
from importlib import import_module

import django
from django.conf import settings
from django.urls import get_resolver

django.setup()
get_resolver().check()  # imports every view
for module in (
    "celery.apps.worker",
    "celery.concurrency.thread",
    "celery.worker.consumer",
    "celery.worker.strategy",
    "webapp.core.jobs.broker",
    "webapp.ops.server.asgi",
    "uvicorn",
    *settings.TASK_MODULES,
    "webapp.cameras.service",
    "webapp.ops.server.child",
):
    import_module(module)
gc.freeze()  # else each process would copy all of it, when its collector first writes to the objects
