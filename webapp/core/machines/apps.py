from django.apps import AppConfig


class MachinesConfig(AppConfig):
    name = "webapp.core.machines"
    label = "system"
