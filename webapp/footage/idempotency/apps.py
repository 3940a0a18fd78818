from django.apps import AppConfig


class IdempotencyConfig(AppConfig):
    name = "webapp.footage.idempotency"
    label = "api"
