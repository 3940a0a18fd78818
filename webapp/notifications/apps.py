from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "webapp.notifications"
    label = "alerts"

    def ready(self) -> None:
        from webapp.analysis.signals import flags_raised, replacing_analysis
        from webapp.footage.signals import camera_came_back, camera_fell_silent, recording_grew
        from webapp.notifications import outbox

        flags_raised.connect(outbox.flags_raised)
        replacing_analysis.connect(outbox.remember_as_old)
        camera_fell_silent.connect(outbox.camera_silent)
        camera_came_back.connect(outbox.camera_back)
        recording_grew.connect(outbox.expect_more)
