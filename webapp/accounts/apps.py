from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "webapp.accounts"

    def ready(self) -> None:
        from django.contrib.auth import signals

        from webapp.accounts import audit

        signals.user_logged_in.connect(audit.note_signing_in)
        signals.user_logged_out.connect(audit.note_signing_out)
        signals.user_login_failed.connect(audit.note_wrong_password)
