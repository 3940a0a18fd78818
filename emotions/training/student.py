"""The default model in torch, and how it learns from the teacher."""

import logging
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from emotions.classifiers.tower_layout import FEATURES, HALVES, LAYERS
from emotions.expressions import EXPRESSIONS
from emotions.training import augment
from emotions.training.batches import DEVICE, ON_GPU, Batches, half_precision, replayed, warm_then_fade
from emotions.training.layers import stack_of, standardised

log = logging.getLogger(__name__)
_BATCH = 1024
_LESSON = 32  # batches that the teacher judges before the student practises on them
_FILMINGS = 12  # the teacher is the costly part, so each of its answers is used for this many camera pictures
_KERNEL_RATE, _OTHER_RATE = 0.014, 2e-3
_HALF_WEIGHT = 0.2
_SOFTENING = 1.5


class Student(nn.Module):
    def __init__(self, shapes: int = 7) -> None:
        super().__init__()
        self.towers = nn.ModuleList(stack_of(LAYERS) for _ in HALVES)
        self.last = nn.Linear(len(HALVES) * FEATURES + shapes, len(EXPRESSIONS))
        # These turn one tower's share of the score into what that half of the face would say alone.
        self.alone_scale = nn.Parameter(torch.ones(len(HALVES), 1, 1))
        self.alone_bias = nn.Parameter(torch.zeros(len(HALVES), 1, len(EXPRESSIONS)))
        self.to(DEVICE)

    def forward(self, crops: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        """The scores, and the scores of each half alone."""
        with half_precision():
            maps = [tower(half) for tower, half in zip(self.towers, halves_of(crops), strict=True)]
        features = [last.float().mean((2, 3)) for last in maps]
        shares = torch.stack(
            [part @ weights.T for part, weights in zip(features, self.last.weight.split(FEATURES, 1), strict=False)]
        )
        return self.last(torch.cat([*features, shapes], 1)), shares * self.alone_scale + self.alone_bias


def halves_of(crops: Tensor) -> list[Tensor]:
    return [standardised(crops[:, :, rows]) for rows in HALVES.values()]


def train_student(student: Student, teacher: Callable[[Tensor], Tensor], batches: Batches, epochs: float) -> None:
    """The teacher sees a clean face, and the student must give the same answer from a camera's picture of it."""
    pace = torch.zeros((), device=DEVICE)
    learn, chances = _learner(student, pace), batches.chances(balance=0.5)
    lessons = max(round(epochs * len(batches) / (_LESSON * _BATCH)), 1)
    for lesson in range(lessons):
        judged = [_judged(teacher, batches, chances) for _ in range(_LESSON)]
        crops, shapes, answers = (torch.cat(parts) for parts in zip(*judged, strict=True))
        student.train()
        for filming in range(_FILMINGS):
            pace.fill_(warm_then_fade((lesson + filming / _FILMINGS) / lessons))
            crops, noisy_shapes = crops.flip(3), shapes + 0.08 * torch.randn_like(shapes)
            for rows in torch.randperm(len(crops), device=DEVICE).split(_BATCH):
                filmed = augment.film(augment.cover_mouths(augment.hide_patches(crops[rows])))
                learn(filmed, noisy_shapes[rows], answers[rows])
        student.eval()
        if (lessons - lesson - 1) % max(lessons // 10, 1) == 0:
            accuracy = batches.held_out_accuracy(lambda crops, shapes: student(crops, shapes)[0])
            log.info("towers, lesson %d of %d: %.2f%% right on held-out faces", lesson + 1, lessons, 100 * accuracy)


@torch.no_grad()
def _judged(teacher: Callable[[Tensor], Tensor], batches: Batches, chances: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """A batch of crops, their shapes, and the teacher's answers."""
    crops, shapes, _ = batches.draw(_BATCH, chances)
    crops, shapes = augment.blend(0.5, augment.relight(crops), shapes)
    return crops, shapes, (teacher(crops) / _SOFTENING).softmax(1)


def _learner(student: Student, pace: Tensor) -> Callable[..., None]:
    """One step on a batch, at the share `pace` of the full rates: Muon for the kernels, and Adam for the rest."""
    for tower in student.towers:
        nn.utils.convert_conv2d_weight_memory_format(tower, torch.channels_last)
    by_depth = list(zip(*([p for p in tower.parameters() if p.ndim == 4] for tower in student.towers), strict=True))
    momenta = [torch.zeros_like(torch.stack(kernels).flatten(2)) for kernels in by_depth]
    rate, others = pace.clone(), [p for p in student.parameters() if p.ndim != 4]
    adam = torch.optim.AdamW(others, rate, (0.9, 0.99), weight_decay=0.01, fused=True, capturable=ON_GPU)
    loss = torch.compile(_loss, dynamic=False, disable=not ON_GPU)

    def step(*batch: Tensor) -> None:
        student.zero_grad()
        loss(student, *batch).backward()
        rate.copy_(pace * _OTHER_RATE)
        adam.step()
        for kernels, momentum in zip(by_depth, momenta, strict=True):
            _muon(kernels, momentum, pace * _KERNEL_RATE)

    return replayed(step) if ON_GPU else step


@torch.no_grad()
def _muon(kernels: tuple[Tensor, ...], momentum: Tensor, rate: Tensor) -> None:
    """Step equally far in every direction of the gradient (Jordan et al., 2024), and keep the kernels' size fixed."""
    gradient = torch.stack([kernel.grad for kernel in kernels if kernel.grad is not None]).flatten(2)
    direction = gradient.lerp(momentum.lerp_(gradient, 0.1), 0.9)
    with half_precision():
        direction = functional.normalize(direction, dim=(1, 2))
        for _ in range(5):  # Newton-Schulz iteration, which brings the singular values near 1
            gram = direction @ direction.mT
            factor = gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315)
            direction = direction.baddbmm(factor, direction, beta=3.4445)
    weights = functional.normalize(torch.stack(kernels).flatten(2), dim=(1, 2)) * len(kernels[0]) ** 0.5
    for kernel, moved in zip(kernels, weights - rate * direction.float(), strict=True):
        kernel.copy_(moved.view(kernel.shape))


def _loss(student: Student, crops: Tensor, shapes: Tensor, answers: Tensor) -> Tensor:
    scores, alone = student(crops, shapes)
    halves = functional.cross_entropy(alone.flatten(0, 1) / _SOFTENING, answers.repeat(len(alone), 1)) * len(alone)
    return functional.cross_entropy(scores / _SOFTENING, answers) + _HALF_WEIGHT * halves
