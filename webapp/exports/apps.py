from django.apps import AppConfig
from django.db.models.signals import post_delete


class ExportsConfig(AppConfig):
    name = "webapp.exports"

    def ready(self) -> None:
        from webapp.exports.models import ClipExport
        from webapp.review.clips import exporting

        post_delete.connect(exporting.discard_file, ClipExport)
