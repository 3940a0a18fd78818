from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "webapp.notifications"
    label = "alerts"

    def ready(self) -> None:
        from webapp.analysis.signals import flag_judged, flags_ended, flags_raised, replacing_analysis
        from webapp.footage.signals import camera_came_back, camera_fell_silent, recording_grew
        from webapp.notifications import camera_messages, flag_messages

        flags_raised.connect(flag_messages.flags_stored)
        flags_ended.connect(flag_messages.flags_ended)
        flag_judged.connect(flag_messages.flag_judged)
        replacing_analysis.connect(flag_messages.remember_as_old)
        recording_grew.connect(flag_messages.expect_more)
        camera_fell_silent.connect(camera_messages.camera_silent)
        camera_came_back.connect(camera_messages.camera_back)
