"""Writes DINOv2-small's forward pass as an 8-bit ONNX graph, so that it runs without PyTorch."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

BLOCKS, HEADS, WIDTH = 12, 6, 384
RUNTIME_OPERATORS = "com.microsoft"
# Seven bits, because processors without VNNI overflow when they sum products of eight.
WEIGHT_RANGE = 63


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if isinstance(value, np.ndarray):
                name = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(value, name))
                value = name
            names.append(value)
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def norm(self, tokens: str, name: str) -> str:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.add("LayerNormalization", tokens, scale, bias, epsilon=1e-6)

    def dense(self, tokens: str, name: str, gain: str | None = None) -> str:
        factor = self.weights[f"{gain}.lambda1"] if gain else np.float32(1)
        matrix = self.weights[f"{name}.weight"].T * factor
        bias = self.weights[f"{name}.bias"] * factor
        step = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_RANGE
        steps = np.ascontiguousarray(np.round(matrix / step).astype(np.int8))
        return self.add(
            "DynamicQuantizeMatMul", tokens, steps, step, "", bias, domain=RUNTIME_OPERATORS
        )

    def block(self, tokens: str, name: str) -> str:
        normed = self.norm(tokens, f"{name}.norm1")
        parts = [
            self.dense(normed, f"{name}.attention.attention.{part}")
            for part in ("query", "key", "value")
        ]
        mixed = self.add("MultiHeadAttention", *parts, num_heads=HEADS, domain=RUNTIME_OPERATORS)
        mixed = self.dense(mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1")
        tokens = self.add("Add", tokens, mixed)
        wide = self.dense(self.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        wide = self.add("Gelu", wide, domain=RUNTIME_OPERATORS)
        return self.add("Add", tokens, self.dense(wide, f"{name}.mlp.fc2", f"{name}.layer_scale2"))


def write_network(weights_file: Path, folder: Path) -> None:
    """Write `blocks.onnx` (tokens in, tokens out) and `embedding.npz` (what makes the tokens)."""
    graph = _Graph(load_file(weights_file))
    tokens = "tokens"
    for number in range(BLOCKS):
        tokens = graph.block(tokens, f"encoder.layer.{number}")
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "count", WIDTH])]
        for name in ("tokens", graph.norm(tokens, "layernorm"))
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "dinov2-small", ends[0], ends[1], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPERATORS, 1)],
        ir_version=9,
    )
    onnx.save(model, folder / "blocks.onnx")
    projection = graph.weights["embeddings.patch_embeddings.projection.weight"]
    positions = graph.weights["embeddings.position_embeddings"][0]
    np.savez(
        folder / "embedding.npz",
        projection=projection.transpose(2, 3, 1, 0).reshape(-1, WIDTH),
        bias=graph.weights["embeddings.patch_embeddings.projection.bias"],
        summary=graph.weights["embeddings.cls_token"][0] + positions[:1],
        positions=positions[1:],
    )
