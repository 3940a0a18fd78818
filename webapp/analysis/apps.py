from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "webapp.analysis"

    def ready(self) -> None:
        from webapp.analysis import scheduling
        from webapp.footage import signals

        signals.recording_added.connect(scheduling.start)
        signals.recording_grew.connect(scheduling.start_over)
        signals.recording_moved.connect(scheduling.follow_move)
        signals.deleting_recording.connect(scheduling.drop_jobs)
