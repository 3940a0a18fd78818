"""The limit on each caller's requests. Every web process counts for itself, so counting costs no query."""

import threading
import time
from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from webapp.accounts.models import Rights

MINUTE = 60


class Allowances:
    """A caller may spend a minute's allowance at once, and it comes back evenly."""

    def __init__(self) -> None:
        self._full_at: dict[Any, float] = {}
        self._lock = threading.Lock()

    def spend(self, caller: Any, a_minute: int, now: float) -> float:
        """0 if the request may go ahead, or else the seconds until one may."""
        cost = MINUTE / a_minute
        with self._lock:
            owed = max(self._full_at.get(caller, now) - now, 0)
            if (wait := owed + cost - MINUTE) > 1e-6:
                return wait
            self._full_at[caller] = now + owed + cost
            return 0


allowances = Allowances()


class CallerLimit(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        actor = request.user
        known = isinstance(actor, Rights)
        self.seconds = known and allowances.spend((type(actor), actor.pk), settings.REQUESTS_A_MINUTE, time.monotonic())
        return not self.seconds

    def wait(self) -> float:
        return self.seconds
