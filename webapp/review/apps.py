from django.apps import AppConfig
from django.db.models import F, Q
from django.db.models.signals import post_save


class ReviewConfig(AppConfig):
    name = "webapp.review"

    def ready(self) -> None:
        from webapp.analysis import signals
        from webapp.analysis.joins.models import LeadIn
        from webapp.analysis.models import Flag, FlagStatus
        from webapp.footage import retention
        from webapp.footage.recordings.models import Recording
        from webapp.review import receivers

        signals.overview_due.connect(receivers.renew_storyboard)
        signals.replacing_analysis.connect(receivers.drop_unedited_scenes)
        post_save.connect(receivers.follow_start, Recording)
        # A confirmed flag keeps its recording, and the file before or after if it runs on into that.
        confirmed = FlagStatus.CONFIRMED
        runs_on = Q(earlier__flags__status=confirmed, earlier__flags__end__gt=F("earlier__duration"))
        runs_in = Q(analysis__recording__flags__status=confirmed, analysis__recording__flags__start__lt=0)
        retention.exemptions += [
            retention.Exemption(Flag, "recording", Q(status=confirmed)),
            retention.Exemption(LeadIn, "analysis__recording", runs_on),
            retention.Exemption(LeadIn, "earlier", runs_in),
        ]
