"""Keeping recorders from locking an account, as they do after about five wrong passwords, often for 30 minutes.

The channels that share a login take turns to connect, and all wait after a refusal. The database holds both, so that
they bind every worker and outlast a restart.
"""

import hashlib
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from emotions.media.streams import TIMEOUT
from webapp.cameras import addresses
from webapp.cameras.models import Login

WAIT = timedelta(minutes=35)
# The channel that was refused goes last, since the account may lack the right to that one alone.
OWN_WAIT = WAIT + timedelta(minutes=1)
TURN = timedelta(seconds=TIMEOUT)
SHORT_TURN = timedelta(seconds=0.25)  # while the login is known to work, so that forty channels connect soon
KNOWN_FOR = timedelta(seconds=15)
FORGOTTEN_AFTER = timedelta(days=1)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Attempt:
    """One try to connect to an address. One without a login has no account to lock, and never waits."""

    def __init__(self, url: str, has_worked: bool = False) -> None:
        login = addresses.login_of(url)
        self._key, self._own_key = login and _digest(f"login {login}"), _digest(f"address {url}")
        self._has_worked, self._turn_until = has_worked, timezone.now()
        self._shared = Login.objects.filter(key=self._key)

    def barred_until(self) -> datetime | None:
        """The refusal of a channel that never worked says little about those that did, and does not bar them."""
        rows = {row.key: row for row in Login.objects.filter(key__in=[self._key, self._own_key])}
        self._has_worked &= self._own_key not in rows
        binding = [row for row in rows.values() if row.had_worked or not self._has_worked]
        return max((row.refused_until for row in binding if row.is_refused), default=None)  # type: ignore[type-var]

    def take_turn(self) -> bool:
        if not self._key:
            return True
        login = Login.objects.get_or_create(key=self._key, defaults={"turn_until": timezone.now()})[0]
        now = timezone.now()
        if now < login.turn_until <= now + TURN or self.barred_until():  # a clock may have been set back
            return False
        self._turn_until = now + (SHORT_TURN if _is_known_to_work(login) else TURN)
        unchanged = self._shared.filter(turn_until=login.turn_until, refused_until=login.refused_until)
        return bool(unchanged.update(turn_until=self._turn_until))

    def end_turn(self) -> None:
        if self._key:
            self._shared.filter(turn_until=self._turn_until).update(turn_until=timezone.now())

    def note_accepted(self) -> None:
        if self._key:
            Login.objects.filter(key=self._own_key).delete()
            self._shared.update(accepted_at=timezone.now(), refused_until=None, turn_until=timezone.now())

    @transaction.atomic
    def note_refused(self) -> None:
        if not self._key:
            return
        now = timezone.now()
        Login.objects.update_or_create(key=self._own_key, defaults={"refused_until": now + OWN_WAIT, "turn_until": now})
        login = Login.objects.select_for_update().get_or_create(key=self._key)[0]
        if self._has_worked or not _is_known_to_work(login):
            had_worked = self._has_worked or (login.had_worked and login.is_refused)
            self._shared.update(accepted_at=None, refused_until=now + WAIT, had_worked=had_worked, turn_until=now)


def _is_known_to_work(login: Login) -> bool:
    return bool(login.accepted_at and timezone.now() - login.accepted_at < KNOWN_FOR)


def forget_unused() -> None:
    Login.objects.filter(turn_until__lt=timezone.now() - FORGOTTEN_AFTER).delete()
