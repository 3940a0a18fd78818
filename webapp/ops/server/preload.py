"""
What every process of the launcher's needs. It is imported once, in the process from which they are forked, so they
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
    "celery.worker.consumer",
    "uvicorn",
    *settings.TASK_MODULES,
    "webapp.cameras.service",
    "webapp.ops.server.child",
):
    import_module(module)
