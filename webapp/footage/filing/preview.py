"""What an upload would become, camera by camera, from its names alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from emotions.media.folders import is_side_file
from emotions.media.names import Naming
from emotions.media.parts import is_named_as_footage
from emotions.recordings import path_of
from webapp.accounts.access import visible
from webapp.footage.filing.rules import key_of, naming_in, remembered, rights_of
from webapp.footage.sources.models import DateOrder, Source


def cameras_in(files: Sequence[dict[str, Any]], actor: Any) -> list[dict[str, Any]]:
    """Files that name no camera share the last line. The side files in folders are on none."""
    groups: dict[str, list[tuple[int, str, Naming]]] = defaultdict(list)
    for number, path in _paths(files):
        naming = naming_in(path)
        groups[key_of(naming.camera or "")].append((number, path, naming))
    chosen = remembered(groups, rights_of(actor))
    namesakes = {key_of(source.name): source for source in visible(actor, Source.objects.all())}
    return [
        {"key": key} | _line(groups[key], chosen.get(key) or namesakes.get(key), key in chosen)
        for key in sorted(groups, key=lambda key: (not key, key))
    ]


def _paths(files: Sequence[dict[str, Any]]) -> Iterator[tuple[int, str]]:
    for number, file in enumerate(files):
        if "/" in file["filename"] and is_side_file(file["filename"]):
            continue
        for member in [*filter(is_named_as_footage, file.get("members", []))] or [""]:
            yield number, path_of(file["filename"], member)


def _line(group: list[tuple[int, str, Naming]], source: Source | None, is_remembered: bool) -> dict[str, Any]:
    doubtful = [(path, naming) for _, path, naming in group if naming.is_ambiguous]
    certain = [naming for *_, naming in group if not naming.is_ambiguous]
    orders = [order for order in DateOrder.values if any(order in naming.starts for _, naming in doubtful)]
    return {
        "camera": group[0][2].camera,
        "source": source and source.pk,
        "remembered": is_remembered,
        "files": sorted({number for number, *_ in group}),
        "count": len(group),
        "span": _span(certain),
        "doubtful": doubtful[0][0] if doubtful else None,
        "spans": {order: _span(certain + [naming_in(path, order) for path, _ in doubtful]) for order in orders},
    }


def _span(namings: list[Naming]) -> list[Any] | None:
    times = [time for naming in namings for time in (naming.started_at, naming.ended_at) if time]
    return [min(times), max(times)] if times else None
