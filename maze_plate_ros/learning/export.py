"""A trained policy as an ONNX file that needs nothing else to run."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from stable_baselines3.common.policies import ActorCriticPolicy

from maze_plate_ros.control.memory import describe_rig
from maze_plate_ros.control.observation import OBSERVATION_VERSION
from maze_plate_ros.control.policy import INPUT, OUTPUT, POLICY_FORMAT
from maze_plate_ros.files import replacing

OPSET, IR_VERSION = 17, 8
"""Old enough for every supported ONNX Runtime."""


class Graph:
    """An ONNX graph, built one operation at a time. Values are known by their names."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: Any, name: str = "", dtype: type[np.generic] = np.float32) -> str:
        array = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(array.astype(dtype), name or f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def apply(self, operation: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operation, inputs, [name or f"value_{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])

    def linear(self, source: str, layer: torch.nn.Linear, label: object) -> str:
        weight, bias = self.constant(layer.weight.T, f"weight_{label}"), self.constant(layer.bias, f"bias_{label}")
        return self.apply("Gemm", source, weight, bias)

    def columns(self, source: str, which: object) -> str:
        return self.apply("Gather", source, self.constant(which, dtype=np.int64), axis=1)

    def convolved(self, pixels: str, shape: Sequence[int], layers: Iterable[Any]) -> str:
        """Rows of pixels through convolutions and ReLUs, as rows again."""
        image = self.apply("Reshape", pixels, self.constant(shape, dtype=np.int64))
        for layer in layers:
            weight, bias = self.constant(layer.weight), self.constant(layer.bias)
            image = self.apply("Relu", self.apply("Conv", image, weight, bias, strides=layer.stride))
        return self.apply("Flatten", image)

    def normalised(self, centre: Any, spread: Any, rigs: NDArray[np.void]) -> str:
        """The observation, scaled. A rig that is better than any of `rigs` is taken for the best of them."""
        seen = np.full((len(rigs), len(centre)), np.nan, np.float32)
        for row, rig in zip(seen, rigs["known"], strict=True):
            describe_rig(row, rig)
        low, high = np.nan_to_num(seen.min(axis=0), nan=-np.inf), np.nan_to_num(seen.max(axis=0), nan=np.inf)
        value = self.apply("Min", self.apply("Max", INPUT, self.constant(low)), self.constant(high))
        return self.apply("Div", self.apply("Sub", value, self.constant(centre)), self.constant(spread))

    def act(self, means: str) -> None:
        self.apply("Clip", means, self.constant(-1.0), self.constant(1.0), name=OUTPUT)

    def save(self, path: Path, inputs: dict[str, int], outputs: dict[str, int], notes: dict[str, str]) -> None:
        """`inputs` and `outputs` give each port's width."""

        def ports(widths: dict[str, int]) -> Sequence[onnx.ValueInfoProto]:
            return [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["n", n]) for name, n in widths.items()]

        graph = helper.make_graph(self._nodes, "maze_plate_policy", ports(inputs), ports(outputs), self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
        versions = {"format": str(POLICY_FORMAT), "observation_version": str(OBSERVATION_VERSION)}
        helper.set_model_props(model, versions | notes)
        with replacing(path) as scratch:
            scratch.write_bytes(model.SerializeToString())


def _actor_layers(policy: ActorCriticPolicy) -> list[torch.nn.Module]:
    return [*policy.mlp_extractor.policy_net, policy.action_net]


def export_policy(policy: ActorCriticPolicy, path: Path, notes: dict[str, str], rigs: NDArray[np.void]) -> None:
    """Write the deterministic actor, with its normalisation before it and its action limits after."""
    graph, features = Graph(), cast(Any, policy.features_extractor)
    value = features.export(graph, graph.normalised(features.kind.centre, features.kind.spread, rigs))
    for index, layer in enumerate(_actor_layers(policy)):
        value = graph.linear(value, layer, index) if isinstance(layer, torch.nn.Linear) else graph.apply("Relu", value)
    graph.act(value)
    graph.save(path, {INPUT: len(features.kind.centre)}, {OUTPUT: 2}, notes)


def load_actor(policy: ActorCriticPolicy, path: Path) -> None:
    """The inverse of `export_policy`, for a network of the same layers."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}
    for index, layer in enumerate(_actor_layers(policy)):
        if isinstance(layer, torch.nn.Linear):
            layer.weight.data.copy_(torch.tensor(stored[f"weight_{index}"].T))
            layer.bias.data.copy_(torch.tensor(stored[f"bias_{index}"]))
