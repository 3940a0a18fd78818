"""Builds the towers' 8-bit LiteRT network from plain arrays, so that a model file holds only numbers."""

from collections.abc import Mapping, Sequence

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from emotions.classifiers.tower_layout import HALVES, INPUT_STEP, LAYERS
from emotions.faces.crops import SIDE

LOWEST = -128  # the 8-bit value that stands for 0 after a layer, since no activation is negative


def build_towers(arrays: Mapping[str, np.ndarray], batch: int) -> bytes:
    """A network with one input and one output for each half of the face."""
    tensors, operators, buffers = list[schema.TensorT](), list[schema.OperatorT](), [schema.BufferT()]
    graph_inputs, graph_outputs = [], []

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

    for half, rows in HALVES.items():
        height, width, step = rows.stop - rows.start, SIDE, np.array(INPUT_STEP)
        maps = add_tensor((batch, height, width, 1), step)
        graph_inputs.append(maps)
        for depth, (channels, stride) in enumerate(LAYERS):
            kernel, kernel_steps, bias, next_step = (arrays[name] for name in layer_arrays(half, depth))
            height, width = -(-height // stride), -(-width // stride)
            inputs = [
                maps,
                add_tensor(kernel.shape, kernel_steps, values=kernel),
                add_tensor(
                    bias.shape, step * kernel_steps, values=np.rint(bias / (step * kernel_steps)).astype(np.int32)
                ),
            ]
            maps, step = add_tensor((batch, height, width, channels), next_step, LOWEST), next_step
            operators.append(
                schema.OperatorT(
                    inputs=inputs,
                    outputs=[maps],
                    builtinOptionsType=schema.BuiltinOptions.Conv2DOptions,
                    builtinOptions=schema.Conv2DOptionsT(strideW=stride, strideH=stride),
                )
            )
        graph_outputs.append(maps)

    graph = schema.SubGraphT(tensors=tensors, inputs=graph_inputs, outputs=graph_outputs, operators=operators)
    convolution = schema.BuiltinOperator.CONV_2D
    codes = [schema.OperatorCodeT(deprecatedBuiltinCode=convolution, builtinCode=convolution, version=3)]
    builder = flatbuffers.Builder(1 << 21)
    builder.Finish(
        schema.ModelT(version=3, operatorCodes=codes, subgraphs=[graph], buffers=buffers).Pack(builder), b"TFL3"
    )
    return bytes(builder.Output())


def layer_arrays(half: str, depth: int) -> list[str]:
    """The names of a layer's 8-bit kernel, the kernel's step by channel, its bias, and its output's step."""
    return [f"{half}.{depth}.{name}" for name in ("kernel", "kernel_steps", "bias", "step")]
