"""Who has said "I'm on it" of an alert."""

from django.db import transaction
from django.utils import timezone

from webapp.analysis import flagging
from webapp.analysis.models import Flag
from webapp.core.api.errors import Refusal, conflict
from webapp.review.verdicts import locked


@transaction.atomic
def take(flag: Flag, by: str, instead_of: str = "") -> tuple[Flag, str]:
    """Also says who had it before. Of two who answer at once, the second is told of the first."""
    flag = locked(flag)
    before = flag.responder
    if not flag.alert:
        raise conflict("Only an alert can be taken on, and this is a note on one person.")
    if before not in ("", by, instead_of):
        raise Refusal(409, "taken", f"{before} is already on it.")
    return flag if before == by else hand_to(flag, by), before


@transaction.atomic
def take_back(flag: Flag, by: str) -> Flag:
    flag = locked(flag)
    if flag.responder != by:
        raise conflict(f"{flag.responder or 'Nobody'} is on it, so there is nothing of yours to take back.")
    return hand_to(flag, "")


def hand_to(flag: Flag, name: str) -> Flag:
    flag.responder, flag.responded_at = name, timezone.now() if name else None
    flag.save(update_fields=["responder", "responded_at"])
    flagging.announce_changes(flag.recording, [flag])
    return flag
