"""A model on a span of a recording, beside the present result. The recording's own results do not change."""

import math
from typing import Any

import numpy as np

from emotions.inference import see
from emotions.pipeline import Pipeline
from emotions.readings import Readings
from webapp.analysis import chunks, classifier
from webapp.analysis.models import ModelVersion
from webapp.footage.media import open_footage
from webapp.lab.examples import counted
from webapp.lab.progress import Running

LONGEST_SECONDS = 600
BUCKETS = 60


class Tally:
    """How many readings showed each expression, in equal parts of a span."""

    def __init__(self, names: list[str], start: float, end: float) -> None:
        self.names, self.start = names, start
        self.step = max(1, math.ceil((end - start) / BUCKETS))
        self.counts = np.zeros((len(names), max(1, math.ceil((end - start) / self.step))), int)

    def add(self, readings: Readings) -> None:
        buckets = ((readings.t - self.start) // self.step).astype(int).clip(0, self.counts.shape[1] - 1)
        np.add.at(self.counts, (readings.expression, buckets), 1)

    def mix(self) -> list[dict[str, Any]]:
        return [
            {"label": n, "counts": row.tolist()} for n, row in zip(self.names, self.counts, strict=True) if row.any()
        ]


def run(running: Running, model: int, start: int) -> None:
    recording, version = running.task.recording, ModelVersion.objects.get(pk=model)
    assert recording is not None
    tried, analysis, end = classifier.load(version), recording.current, start + LONGEST_SECONDS
    shown_end = min(end, max(recording.duration, *recording.photo_times, start))
    before = Tally(analysis.names, start, shown_end)
    for chunk in running.claim.through(chunks.overlapping(analysis, start, end)):
        before.add(chunks.readings_of(chunk).between(start, end))
    alerts = recording.flags.filter(alert=True, current=True, end__gte=start, start__lt=end).order_by("start")
    present = {"name": analysis.model_name, "mix": before.mix(), "alerts": list(map(alert_of, alerts))}

    after = Tally([*tried.labels, *analysis.names[-2:]], start, shown_end)
    pipeline = Pipeline(recording.media_info(), tried, recording.source.flag_settings())
    for seen in see(open_footage(recording), tried, start, end):
        after.add(pipeline.update(seen).chunk.readings)
        running.report(f"Trying {version}", min((seen.end - start) / max(shown_end - start, 1), 0.99))
    pipeline.finish()
    raised = [alert_of(flag) for flag in pipeline.flags if flag.is_alert]
    result = {
        "recording": recording.pk,
        **{"start": start, "end": shown_end, "step": after.step},
        **{"present": present, "tried": {"name": str(version), "mix": after.mix(), "alerts": raised}},
    }
    running.finish(f"{version} raises {counted(len(raised), 'alert')}, against {len(alerts)} now.", result=result)


def alert_of(flag: Any) -> dict[str, Any]:
    return {name: getattr(flag, name) for name in ("start", "end", "expression", "sentence")}
