from django.apps import AppConfig
from django.db.models.signals import post_delete


class IncidentsConfig(AppConfig):
    name = "webapp.incidents"

    def ready(self) -> None:
        from webapp.footage import library, signals
        from webapp.incidents import gathering
        from webapp.incidents.models import Package, Part
        from webapp.review.clips import exporting

        library.keepers[Part] = "This recording is part of an incident; take it out of the incident first."
        signals.recording_moved.connect(gathering.follow_recording)
        signals.picture_changed.connect(gathering.forget_choices)
        post_delete.connect(gathering.discard_packages, Part)
        post_delete.connect(exporting.discard_file, Package)
