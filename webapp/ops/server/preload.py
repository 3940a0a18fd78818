"""
What every process of the launcher's needs. It is imported once, before they are forked, so they
start at once and share its memory. Nothing here may start a thread, open a connection or load a model.
"""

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
    "webapp.ops.server.asgi",
    "uvicorn",
    *settings.TASK_MODULES,
    "webapp.cameras.service",
):
    import_module(module)
