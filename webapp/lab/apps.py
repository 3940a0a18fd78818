from django.apps import AppConfig
from django.db.models.signals import post_save, pre_delete


class LabConfig(AppConfig):
    name = "webapp.lab"

    def ready(self) -> None:
        from webapp.footage.recordings.models import Recording
        from webapp.footage.sources.models import Source
        from webapp.lab import removal
        from webapp.review.signals import previewing_deletion

        pre_delete.connect(removal.recording_is_deleted, Recording)
        post_save.connect(removal.recording_is_saved, Recording)
        pre_delete.connect(removal.source_is_deleted, Source)
        previewing_deletion.connect(removal.preview_deletion)
