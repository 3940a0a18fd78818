from django.apps import AppConfig
from django.db.models.signals import pre_delete


class LabConfig(AppConfig):
    name = "webapp.lab"

    def ready(self) -> None:
        from webapp.footage.recordings.models import Recording
        from webapp.footage.signals import recording_moved
        from webapp.footage.sources.models import Source
        from webapp.lab import removal
        from webapp.review.signals import previewing_deletion

        pre_delete.connect(removal.recording_is_deleted, Recording)
        recording_moved.connect(removal.follow_recording)
        pre_delete.connect(removal.source_is_deleted, Source)
        previewing_deletion.connect(removal.preview_deletion)
