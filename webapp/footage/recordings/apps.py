from django.apps import AppConfig


class RecordingsConfig(AppConfig):
    name = "webapp.footage.recordings"

    def ready(self) -> None:
        from webapp.accounts import audit
        from webapp.footage.recordings.lookups import whole_of

        audit.whole_finders.append(whole_of)
