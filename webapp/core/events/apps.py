from django.apps import AppConfig


class EventsConfig(AppConfig):
    name = "webapp.core.events"
    label = "updates"
