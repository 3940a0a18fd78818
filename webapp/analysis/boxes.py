from collections.abc import Sequence


def overlap(a: Sequence[float], b: Sequence[float]) -> float:
    """The share of the smaller box that lies inside the other."""
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return max(width, 0) * max(height, 0) / max(min(a[2] * a[3], b[2] * b[3]), 1e-9)
