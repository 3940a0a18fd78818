"""What new settings would do to a source's open alerts, before they are saved."""

import time

from django.db.models import Count

from emotions.events import repeats
from emotions.events.flags import FlagSettings
from emotions.versions import METHOD_VERSION
from webapp.analysis import flagging
from webapp.analysis.models import Flag
from webapp.analysis.replaying import replayed
from webapp.core.jobs import progress
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source

LONGEST_SECONDS = 3.0


def effect_of(settings: FlagSettings, source: Source) -> dict[str, int]:
    """The newest recordings are tried first, for as long as a person will wait."""
    at_stake = Flag.objects.open_alerts().filter(
        recording__source=source, current=True, recording__analysis__method_version=METHOD_VERSION
    )
    counts = dict(at_stake.values_list("recording").annotate(Count("pk")).order_by("-recording"))
    removed, unchecked, deadline = 0, sum(counts.values()), time.monotonic() + LONGEST_SECONDS

    def stop_in_time() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    listening = progress.listener.set(stop_in_time)
    try:
        for pk, count in counts.items():
            raised = replayed(Recording.objects.select_related("analysis").get(pk=pk), settings).flags
            alerts = list(map(flagging.for_engine, at_stake.filter(recording=pk)))
            removed, unchecked = removed + len(alerts) - len(repeats.pair_up(raised, alerts)), unchecked - count
    except TimeoutError:
        pass
    finally:
        progress.listener.reset(listening)
    return {"removed": removed, "unchecked": unchecked}
