"""Retrains the network that tells bare faces from covered ones and from other things.

`python -m emotions.training.visibility ferplus.npz` takes about twenty minutes on one core.
"""

import logging
import random
from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from emotions.faces.visibility import BARE, COVERED, LAYERS, NO_FACE, WEIGHTS
from emotions.training import augment
from emotions.training.batches import seed_everything
from emotions.training.clutter import clutter
from emotions.training.covers import adorn, cover, slip
from emotions.training.examples import prepare_examples
from emotions.training.layers import quantised, stack_of, standardised

log = logging.getLogger(__name__)
_SHARES = {BARE: 112, COVERED: 72, NO_FACE: 72}  # of a batch
_CLUTTER, _CANDIDATES, _HARDEST = 50_000, 20_000, 1000
_ROUND = 500  # steps
_FORMAT_VERSION = 1


class Lessons:
    def __init__(self, examples: dict[str, np.ndarray], seed: int) -> None:
        rows = ~examples["held_out"] & (examples["votes"].sum(axis=1) >= 0.7)  # the other votes say "not a face"
        images, placements = torch.tensor(examples["images"][rows, None]), examples["placements"][rows]
        crops = augment.cut(images, torch.tensor(placements, dtype=torch.float32), 0)[:, 0].numpy()
        aligned = placements[:, 0, 1] != 0  # exactly upright only where the mesh found no face
        self._faces, self._profiles = crops[aligned], crops[~aligned]
        self._random = np.random.default_rng(seed)
        self._clutter = self._new_clutter(_CLUTTER)

    @torch.no_grad()
    def harden(self, network: nn.Module) -> None:
        """Most clutter is soon easy, so some is replaced by the new pictures that look most like faces."""
        candidates = self._new_clutter(_CANDIDATES)
        batches = torch.tensor(candidates[:, None], dtype=torch.float32).split(256)
        certainty = torch.cat([network(standardised(crops)).softmax(1)[:, NO_FACE] for crops in batches])
        hardest = np.repeat(candidates[certainty.argsort()[:_HARDEST]], 3, axis=0)
        self._clutter[self._random.choice(_CLUTTER, len(hardest), replace=False)] = hardest

    def draw(self) -> tuple[Tensor, Tensor]:
        """Crops as a camera might give them, and what each is."""
        kinds = np.repeat(list(_SHARES), list(_SHARES.values()))
        crops = torch.tensor(np.array([self._crop(kind) for kind in kinds], np.float32))[:, None]
        crops = augment.cut(crops, torch.eye(2, 3).expand(len(crops), 2, 3), looseness=random.uniform(0.5, 1.2))
        crops, order = augment.relight(crops), torch.randperm(len(crops))
        filmed = [augment.film(augment.blur(some)) for some in crops[order].chunk(4)]
        return standardised(torch.cat(filmed)), torch.tensor(kinds)[order]

    def _crop(self, kind: int) -> np.ndarray:
        face = self._faces[self._random.integers(len(self._faces))]
        if kind == NO_FACE:
            return self._thing(self._random) if self._random.random() < 0.92 else face[::-1]
        # Where the mesh has slipped, there is still a person, who must stay in view as unreadable.
        if kind == COVERED and (chance := self._random.random()) < 0.3:
            return self._random.choice(self._profiles) if chance < 0.06 else slip(face, self._random)
        if self._random.random() < 0.3:
            face = adorn(face, self._random, self._thing)
        return cover(face, self._random, self._thing) if kind == COVERED else face

    def _new_clutter(self, count: int) -> np.ndarray:
        return np.array([clutter(self._random) for _ in range(count)], np.uint8)

    def _thing(self, random: np.random.Generator) -> np.ndarray:
        return self._clutter[random.integers(_CLUTTER)]


def train_visibility(lessons: Lessons, steps: int) -> dict[str, np.ndarray]:
    stack, last = stack_of(LAYERS), nn.Linear(LAYERS[-1][0], len(_SHARES))
    network = nn.Sequential(stack, nn.AdaptiveAvgPool2d(1), nn.Flatten(), last).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=steps, pct_start=0.1)
    for step in range(steps):
        crops, kinds = lessons.draw()
        loss = functional.cross_entropy(network(crops), kinds)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % _ROUND == _ROUND - 1:
            lessons.harden(network.eval())
            network.train()
            log.info("step %d of %d: loss %.3f", step, steps, loss.item())
    arrays = quantised(stack, "visibility", torch.cat([lessons.draw()[0] for _ in range(4)]))
    arrays |= {"weights": last.weight.T, "bias": last.bias}
    return {name: array.detach().numpy() for name, array in arrays.items()}


@click.command(context_settings={"show_default": True})
@click.argument("ferplus", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=WEIGHTS)
@click.option("--steps", default=8000)
@click.option("--seed", default=0)
def main(ferplus: Path, out: Path, steps: int, seed: int) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    seed_everything(seed)
    arrays = train_visibility(Lessons(prepare_examples(ferplus), seed), steps)
    np.savez_compressed(out, allow_pickle=False, version=_FORMAT_VERSION, **arrays)


if __name__ == "__main__":
    main()
