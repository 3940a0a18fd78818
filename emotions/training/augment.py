"""Random changes to batches of faces: grey, (n, 1, 48, 48), in 0..255."""

import math
import random

import torch
from torch import Tensor
from torch.nn import functional


def _between(low: float, high: float, like: Tensor) -> Tensor:
    return torch.empty(len(like), 1, 1, 1, device=like.device).uniform_(low, high)


def _sometimes(chance: float, changed: Tensor, faces: Tensor) -> Tensor:
    return torch.where(_between(0, 1, faces) < chance, changed, faces)


def _coordinates(faces: Tensor) -> tuple[Tensor, Tensor]:
    steps = torch.linspace(-1, 1, faces.shape[-1], device=faces.device)
    return steps.view(1, 1, 1, -1), steps.view(1, 1, -1, 1)


def cut(images: Tensor, placements: Tensor, looseness: float) -> Tensor:
    """Aligned crops, each turned, scaled, shifted and mirrored at random by up to `looseness`."""
    count, side = len(images), images.shape[-1]
    angle, zoom, stretch, shear, dx, dy = (torch.rand(6, count, device=images.device) * 2 - 1) * looseness
    mirror = torch.randint(2, (count,), device=images.device) * 2 - 1 if looseness else 1
    across, down = mirror * torch.exp(0.13 * zoom + 0.07 * stretch), torch.exp(0.13 * zoom - 0.07 * stretch)
    cos, sin = torch.cos(0.2 * angle), torch.sin(0.2 * angle)
    jitter = torch.stack([across * cos, -down * sin + 0.08 * shear, 0.1 * dx, across * sin, down * cos, 0.1 * dy], 1)
    grid = functional.affine_grid(jitter.view(count, 2, 3), list(images.shape), align_corners=True)
    half = (side - 1) / 2
    pixels = torch.einsum("nyxj,nij->nyxi", (grid + 1) * half, placements[:, :, :2]) + placements[:, None, None, :, 2]
    # A large face gives a sharper crop than bilinear sampling of these small ones does.
    mode = random.choice(["bilinear", "bicubic"]) if looseness else "bilinear"
    return functional.grid_sample(images.float(), pixels / half - 1, mode, "border", align_corners=True).clamp(0, 255)


def blend(chance: float, *batches: Tensor) -> list[Tensor]:
    """Mix some examples with their neighbours, the same way in every batch."""
    share = _sometimes(chance, _between(0, 0.5, batches[0]), torch.zeros_like(batches[0][:, :1, :1, :1]))
    return [torch.lerp(batch, batch.roll(1, 0), share.view(-1, *[1] * (batch.ndim - 1))) for batch in batches]


def relight(faces: Tensor) -> Tensor:
    x, y = _coordinates(faces)
    shade = 1 + x * _between(-0.35, 0.35, faces) + y * _between(-0.25, 0.25, faces)
    lit = 255 * (faces / 255) ** _between(-0.5, 0.5, faces).exp() * shade
    return _sometimes(0.6, lit.clamp(0, 255), faces)


def hide_patches(faces: Tensor) -> Tensor:
    x, y = _coordinates(faces)
    inside = ((x - _between(-1, 1, faces)).abs() < _between(0.1, 0.45, faces)) & (
        (y - _between(-1, 1, faces)).abs() < _between(0.1, 0.45, faces)
    )
    return _sometimes(0.2, torch.where(inside, _between(0, 255, faces), faces), faces)


def cover_mouths(faces: Tensor) -> Tensor:
    """A mask or a scarf, with folds."""
    x, y = _coordinates(faces)
    inside = (y > _between(0, 0.35, faces) + x.abs() * _between(0, 0.25, faces)) & (x.abs() < _between(0.7, 1.2, faces))
    folds = functional.interpolate(
        torch.randn(len(faces), 1, 9, 4, device=faces.device), faces.shape[2:], mode="bicubic"
    )
    cloth = (_between(0, 255, faces) + folds * _between(0, 20, faces)).clamp(0, 255)
    return _sometimes(0.05, torch.where(inside, cloth, faces), faces)


def blur(faces: Tensor) -> Tensor:
    """Out of focus, or smeared by movement."""
    across, down = random.choice([1, 3, 5, 7]), random.choice([1, 3, 5])
    padded = functional.pad(faces, (across // 2, across // 2, down // 2, down // 2), mode="replicate")
    return _sometimes(0.25, functional.avg_pool2d(padded, (down, across), stride=1), faces)


def film(faces: Tensor) -> Tensor:
    """As a poor camera would record them: small, dark, noisy and compressed."""
    side = random.randint(20, 48)
    small = functional.interpolate(faces, (side, side), mode="bilinear", antialias=True)
    small = _sometimes(0.3, small * _between(0.12, 0.6, faces), small)
    small = small + torch.randn_like(small) * _between(0, 2.2, faces).square()
    small = _sometimes(0.6, _compress(small, _between(2, 22, faces)), small).clamp(0, 255).round()
    return _sometimes(0.4, functional.interpolate(small, faces.shape[2:], mode="bilinear"), faces)


def _compress(faces: Tensor, step: Tensor) -> Tensor:
    """Round the cosine transform of each 8×8 block, as JPEG and H.264 do."""
    side, left, top = faces.shape[-1], random.randrange(8), random.randrange(8)
    padded = functional.pad(faces, (left, -(side + left) % 8, top, -(side + top) % 8), mode="replicate")
    order = torch.arange(8.0, device=faces.device)
    cosines = torch.cos((order + 0.5) * order[:, None] * math.pi / 8)
    cosines = cosines / cosines.norm(dim=1, keepdim=True)
    rows, columns = (torch.kron(torch.eye(n // 8, device=faces.device), cosines) for n in padded.shape[2:])
    steps = step * (1 + (order + order[:, None]) / 5).tile(len(rows) // 8, len(columns) // 8)
    restored = rows.T @ (((rows @ padded @ columns.T) / steps).round() * steps) @ columns
    return restored[:, :, top : top + side, left : left + side]
