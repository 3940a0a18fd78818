"""A small 8-bit convolutional network, built for LiteRT from plain arrays, so that its file holds only numbers."""

from collections.abc import Mapping, Sequence

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from emotions.network import Network

Layers = Sequence[tuple[int, int]]  # the channels and the stride of each 3×3 convolution

# Each picture is scaled to a mean of 0 and a spread of 1, so light and contrast do not matter.
LEAST_SPREAD = 2.0  # grey levels added to the spread, so that a blank picture stays blank
_INPUT_STEP = 1 / 32  # what one step of the 8-bit input stands for
_LOWEST = -128  # the 8-bit value that stands for 0 after a layer, since no activation is negative
_BATCH = 8


class Convolutions:
    """Turns grey pictures of one size into features: the means of the last layer's channels."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str, layers: Layers, size: tuple[int, int]) -> None:
        inputs = 1
        for depth, (channels, _) in enumerate(layers):
            shapes = [(channels, 3, 3, inputs), (channels,), (channels,), ()]
            check_arrays(arrays, dict(zip(layer_arrays(name, depth), shapes, strict=True)))
            inputs = channels
        self._channels, self._step = inputs, arrays[layer_arrays(name, len(layers) - 1)[-1]]
        self._networks = {batch: Network(_build(arrays, name, layers, (batch, *size))) for batch in (1, _BATCH)}

    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        inputs, features, done = _standardised(pictures), np.empty((len(pictures), self._channels), np.float32), 0
        while done < len(pictures):
            batch = _BATCH if len(pictures) - done >= _BATCH else 1
            (maps,) = self._networks[batch](inputs[done : done + batch])
            features[done : done + batch] = maps.mean(axis=(1, 2), dtype=np.float32) - _LOWEST
            done += batch
        return features * self._step


def layer_arrays(name: str, depth: int) -> list[str]:
    """The names of a layer's 8-bit kernel, the kernel's step by channel, its bias, and its output's step."""
    return [f"{name}.{depth}.{array}" for array in ("kernel", "kernel_steps", "bias", "step")]


def check_arrays(arrays: Mapping[str, np.ndarray], shapes: Mapping[str, tuple[int, ...]]) -> None:
    """The arrays come from a file and go to native code, so each must be exactly what the network expects."""
    for name, shape in shapes.items():
        array, dtype = arrays[name], np.int8 if name.endswith("kernel") else np.float32
        in_range = array.dtype == dtype and np.isfinite(array).all() and ("step" not in name or (array > 0).all())
        if array.shape != shape or not in_range:
            raise ValueError(f"{name} does not fit the network")


def _standardised(pictures: np.ndarray) -> np.ndarray:
    centred = pictures - pictures.mean(axis=(1, 2), keepdims=True, dtype=np.float32)
    spread = np.sqrt(np.square(centred).mean(axis=(1, 2), keepdims=True))
    return np.rint(centred / ((spread + LEAST_SPREAD) * _INPUT_STEP)).clip(-128, 127).astype(np.int8)[..., None]


def _build(arrays: Mapping[str, np.ndarray], name: str, layers: Layers, shape: tuple[int, int, int]) -> bytes:
    tensors, operators, buffers = list[schema.TensorT](), list[schema.OperatorT](), [schema.BufferT()]

    def add_tensor(shape: Sequence[int], steps: np.ndarray, zero: int = 0, values: np.ndarray | None = None) -> int:
        if values is not None:
            buffers.append(schema.BufferT(data=np.frombuffer(values.tobytes(), np.uint8)))
        steps = np.atleast_1d(steps).astype(np.float32)
        tensors.append(
            schema.TensorT(
                shape=list(shape),
                type=schema.TensorType.INT32 if len(shape) == 1 else schema.TensorType.INT8,
                buffer=0 if values is None else len(buffers) - 1,
                quantization=schema.QuantizationParametersT(scale=steps, zeroPoint=np.full(len(steps), zero, np.int64)),
            )
        )
        return len(tensors) - 1

    (batch, height, width), step = shape, np.array(_INPUT_STEP)
    first = maps = add_tensor((*shape, 1), step)
    for depth, (channels, stride) in enumerate(layers):
        kernel, kernel_steps, bias, next_step = (arrays[array] for array in layer_arrays(name, depth))
        height, width = -(-height // stride), -(-width // stride)
        inputs = [
            maps,
            add_tensor(kernel.shape, kernel_steps, values=kernel),
            add_tensor(bias.shape, step * kernel_steps, values=np.rint(bias / (step * kernel_steps)).astype(np.int32)),
        ]
        maps, step = add_tensor((batch, height, width, channels), next_step, _LOWEST), next_step
        operators.append(
            schema.OperatorT(
                inputs=inputs,
                outputs=[maps],
                builtinOptionsType=schema.BuiltinOptions.Conv2DOptions,
                builtinOptions=schema.Conv2DOptionsT(strideW=stride, strideH=stride),
            )
        )

    graph = schema.SubGraphT(tensors=tensors, inputs=[first], outputs=[maps], operators=operators)
    convolution = schema.BuiltinOperator.CONV_2D
    codes = [schema.OperatorCodeT(deprecatedBuiltinCode=convolution, builtinCode=convolution, version=3)]
    builder = flatbuffers.Builder(1 << 20)
    builder.Finish(
        schema.ModelT(version=3, operatorCodes=codes, subgraphs=[graph], buffers=buffers).Pack(builder), b"TFL3"
    )
    return bytes(builder.Output())
