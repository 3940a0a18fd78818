"""A flag's review: its verdicts and its comments."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from webapp.analysis import flagging
from webapp.analysis.models import Flag, FlagStatus
from webapp.core.api.errors import Refusal, conflict
from webapp.footage import announce
from webapp.review import comments
from webapp.review.models import Verdict

DEEDS = {"confirmed": "confirmed", "dismissed": "dismissed", "open": "reopened"}


def history_of(flag: Flag) -> list[Verdict]:
    """Every verdict that somebody gave, the oldest first, with those that were undone."""
    return list(flag.verdicts.all())


def in_force(flag: Flag) -> Verdict | None:
    return next((verdict for verdict in reversed(history_of(flag)) if not verdict.undone_at), None)


def version_of(flag: Flag) -> int:
    """It rises with each verdict and each undo."""
    return sum(2 if verdict.undone_at else 1 for verdict in history_of(flag))


def latest_change(flag: Flag) -> str:
    last = max(history_of(flag), key=lambda verdict: verdict.undone_at or verdict.at, default=None)
    if last is None:
        return "Nobody has judged this flag"
    deed = "undid their verdict on" if last.undone_at else DEEDS[last.status]
    return f"{last.by} {deed} this flag at {timezone.localtime(last.undone_at or last.at):%H:%M:%S}"


def locked(flag: Flag) -> Flag:
    return get_object_or_404(Flag.objects.select_for_update(), pk=flag.pk)


def settle(flag: Flag) -> Flag:
    """Bring the flag into line with its verdicts and comments, and tell the open pages."""
    verdict = in_force(flag)
    flag.commented = flag.comments.exists()
    flag.verdict, flag.status = verdict, verdict.status if verdict else FlagStatus.OPEN
    flag.save(update_fields=["verdict", "status", "commented"])
    if flag.current or verdict or flag.commented:
        flagging.announce_changes(flag.recording, [flag])
    else:
        announce.flags_replaced(flag.recording)  # only its verdict had kept it on show
    announce.recording_changed(flag.recording)
    return flag


@transaction.atomic
def give(flag: Flag, by: str, status: str | None = None, text: str = "", version: int | None = None) -> Flag:
    """Store a verdict, a comment or both. With a `version`, only if nobody has judged the flag since."""
    flag = locked(flag)
    now = timezone.now()
    if status and version not in (None, version_of(flag)):
        raise Refusal(409, "stale", f"{latest_change(flag)}, so your verdict was not stored.")
    if status:
        flag.verdicts.create(status=status, by=by, at=now)
    if text:
        comments.add(flag, text=text, by=by, at=now)
    return settle(flag)


@transaction.atomic
def undo(flag: Flag, by: str) -> tuple[Flag, bool, bool]:
    """Take back one's latest verdict or comment, or both if they came together. Says whether it was each of them."""
    flag = locked(flag)
    verdict = in_force(flag)
    own = [comment for comment in comments.comments_on(flag) if comment.by == by]
    comment = own[-1] if own and (verdict is None or own[-1].at >= verdict.at) else None
    undone = verdict if verdict and verdict.by == by and (comment is None or comment.at == verdict.at) else None
    if not (undone or comment):
        others = f"The latest verdict is by {verdict.by}; give a new one instead." if verdict else ""
        raise conflict(others or "This flag has no verdict to undo.")
    if undone:
        undone.undone_at = timezone.now()
        undone.save(update_fields=["undone_at"])
    if comment:
        comment.delete()
    return settle(flag), bool(undone), bool(comment)
