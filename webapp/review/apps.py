from django.apps import AppConfig
from django.db.models import Q
from django.db.models.signals import post_save


class ReviewConfig(AppConfig):
    name = "webapp.review"

    def ready(self) -> None:
        from webapp.analysis import signals
        from webapp.analysis.models import Flag, FlagStatus
        from webapp.footage import retention
        from webapp.footage.recordings.models import Recording
        from webapp.review import receivers

        signals.overview_due.connect(receivers.renew_storyboard)
        signals.replacing_analysis.connect(receivers.drop_unedited_scenes)
        post_save.connect(receivers.follow_start, Recording)
        retention.exemptions[Flag] = Q(status=FlagStatus.CONFIRMED)
