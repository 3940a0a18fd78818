"""`emotions.convolutions` in torch, and the way from there to its 8-bit arrays."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from emotions.convolutions import LEAST_SPREAD, Layers, layer_arrays

_KEPT = 99.999  # the percentile of each layer's outputs that 8 bits must reach


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(inputs, outputs, 3, stride, padding=int(stride == 1), bias=False)
        self.norm = nn.BatchNorm2d(outputs)
        self.stride = stride

    def forward(self, maps: Tensor) -> Tensor:
        if self.stride == 2:  # LiteRT pads an even side at its end only
            maps = functional.pad(maps, (maps.shape[3] % 2, 1, maps.shape[2] % 2, 1))
        return functional.relu(self.norm(self.convolution(maps)))


def stack_of(layers: Layers) -> nn.Sequential:
    inputs = [1, *(channels for channels, _ in layers)]
    return nn.Sequential(*(Layer(inputs[depth], *layer) for depth, layer in enumerate(layers)))


def standardised(pictures: Tensor) -> Tensor:
    spread = pictures.std((2, 3), correction=0, keepdim=True)
    return (pictures - pictures.mean((2, 3), keepdim=True)) / (spread + LEAST_SPREAD)


@torch.no_grad()
def quantised(stack: nn.Module, name: str, maps: Tensor) -> dict[str, Tensor]:
    """`maps` are ordinary inputs, which show the range of each layer's outputs."""
    arrays: dict[str, Tensor] = {}
    for depth, layer in enumerate(stack.eval().children()):
        fused = fuse_conv_bn_eval(layer.convolution, layer.norm)
        steps = fused.weight.abs().amax((1, 2, 3)).clamp(min=1e-3) / 127
        kernel = (fused.weight / steps[:, None, None, None]).round().permute(0, 2, 3, 1).to(torch.int8)
        maps = layer(maps)
        step = torch.tensor(np.percentile(maps.cpu().numpy(), _KEPT) / 255, dtype=torch.float32)
        arrays |= zip(layer_arrays(name, depth), [kernel.contiguous(), steps, fused.bias, step], strict=True)
    return arrays
