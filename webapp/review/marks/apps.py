from django.apps import AppConfig


class MarksConfig(AppConfig):
    name = "webapp.review.marks"

    def ready(self) -> None:
        from webapp.footage import signals
        from webapp.review.marks import spans

        signals.recording_moved.connect(spans.follow_recording)
