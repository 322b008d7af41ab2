from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnxruntime
from onnx import NodeProto, ValueInfoProto, helper, numpy_helper

from ..call import Array, Call, Entry, Forms, to_planar
from ..chains import Links, Resizer
from ..recipe import Cut, Recipe

VERSION = onnxruntime.__version__

# Nodes from "x" to "y", their inputs, and their constants.
Graph = tuple[Sequence[NodeProto], dict[str, Array], dict[str, Any]]


def compiled(graph: Graph, threads: int = 1) -> Callable[[], Array]:
    nodes, inputs, constants = graph
    declared = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)
        for name, array in inputs.items()
    ]
    initializers = [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()]
    model = helper.make_model_gen_version(
        helper.make_graph(nodes, "call", declared, [ValueInfoProto(name="y")], initializers),
        opset_imports=[helper.make_opsetid("", 20)],
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # Errors come as exceptions too.
    # Its workers would otherwise spin on through the next contestant's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return lambda: session.run(None, inputs)[0]


def forms(call: Call, threads: int) -> Forms:
    def prepare(graph: Callable[[Call], Graph], packed: bool = False) -> Entry:
        return Entry(compiled(graph(call), threads), to_planar if packed else np.asarray)

    if call.op in ("resize", "pad"):
        graph = _resize if call.op == "resize" else _pad
        return {
            name: partial(prepare, partial(graph, packed=packed), packed)
            for name, packed in (("planar", False), ("packed", True))
        }
    if call.op == "affine_grid":
        return {"AffineGrid": partial(prepare, _affine_grid, True)}
    planar_graph = _max_pool if call.is_box_dilation else _PLANAR_GRAPHS.get(call.op)
    return {"planar": partial(prepare, planar_graph)} if planar_graph else {}


def _resize(call: Call, packed: bool) -> Graph:
    x, sizes = call.image(packed=packed), call.attrs["sizes"]
    floors = call.mode == "nearest" and call.attrs.get("like") in ("pytorch", "opencv")
    node = helper.make_node(
        "Resize",
        ["x", "", "", "sizes"],
        ["y"],
        mode=call.mode,
        coordinate_transformation_mode=call.attrs.get(
            "coordinates", "asymmetric" if floors else "half_pixel"
        ),
        nearest_mode=call.attrs.get("nearest_rounding", "floor" if floors else "round_prefer_floor"),
        antialias=int(call.antialias),
        exclude_outside=int(call.antialias),
    )
    return [node], {"x": x}, {"sizes": [len(x), *sizes, x.shape[-1]] if packed else [*x.shape[:2], *sizes]}


def _pad(call: Call, packed: bool) -> Graph:
    x = call.image(packed=packed)
    pairs = [(0, 0), *call.borders, (0, 0)] if packed else [(0, 0), (0, 0), *call.borders]
    constants = {"pads": np.transpose(pairs).ravel(), "value": x.dtype.type(call.attrs.get("value", 0))}
    return [helper.make_node("Pad", ["x", "pads", "value"], ["y"], mode=call.mode)], {"x": x}, constants


def _sampler(call: Call) -> NodeProto:
    return helper.make_node(
        "GridSample",
        ["x", "grid"],
        ["y"],
        mode=call.mode,
        padding_mode=call.padding_mode,
        align_corners=int(call.align_corners),
    )


def _grid_sample(call: Call) -> Graph:
    return [_sampler(call)], {"x": call.image(packed=False), "grid": call.inputs[1]}, {}


def _affine_grid(call: Call, output: str = "y") -> Graph:
    theta = call.thetas("normalized")
    node = helper.make_node("AffineGrid", ["theta", "size"], [output], align_corners=int(call.align_corners))
    return [node], {"theta": theta}, {"size": [len(theta), 1, *call.attrs["sizes"]]}


def _affine_sample(call: Call) -> Graph:
    nodes, inputs, constants = _affine_grid(call, "grid")
    return [*nodes, _sampler(call)], inputs | {"x": call.image(packed=False)}, constants


def _max_pool(call: Call) -> Graph:
    names = ["x", "rows"][: len(call.poolings)] + ["y"]
    pool = partial(helper.make_node, "MaxPool", dilations=call.dilations)
    nodes = [
        pool([source], [result], kernel_shape=kernel, strides=strides, pads=pads)
        for source, result, (kernel, strides, pads) in zip(names, names[1:], call.poolings)
    ]
    return nodes, {"x": call.image(packed=False)}, {}


def _blocks(call: Call, operator: str, **attributes: Any) -> Graph:
    node = helper.make_node(operator, ["x"], ["y"], blocksize=call.attrs["block_size"], **attributes)
    return [node], {"x": call.image(packed=False)}, {}


_PLANAR_GRAPHS: dict[str, Callable[[Call], Graph]] = {
    "grid_sample": _grid_sample,
    "affine_sample": _affine_sample,
    "depth_to_space": lambda call: _blocks(call, "DepthToSpace", mode=call.mode),
    "space_to_depth": lambda call: _blocks(call, "SpaceToDepth"),
}


def links(recipe: Recipe, threads: int) -> Links:
    def resizer(cut: Cut) -> Resizer:
        run = compiled(_resize(recipe.call.resize(cut.sizes), packed=True), threads)
        return lambda: run()[0][cut.kept]

    # Only the whole frame, since a part of it would have to be copied.
    if "boxes" in recipe.call.attrs:
        return Links()
    return Links(
        {"Resize whole": partial(resizer, recipe.cuts()["whole"])},
        complete={"one graph": lambda: Entry(compiled(_preprocess(recipe), threads))},
    )


def _preprocess(recipe: Recipe) -> Graph:
    [resize], inputs, constants = _resize(recipe.call.resize(recipe.resized), packed=True)
    nodes = [resize]

    def then(operator: str, *operands: Any, **attributes: Any) -> None:
        nodes[-1].output[0] = previous = f"step{len(nodes)}"
        named = {f"{previous}.{index}": operand for index, operand in enumerate(operands)}
        constants.update(named)
        nodes.append(helper.make_node(operator, [previous, *named], ["y"], **attributes))

    kept = [axis.kept for axis in recipe.axes]
    if kept != [slice(0, extent) for extent in recipe.resized]:
        then("Slice", [part.start for part in kept], [part.stop for part in kept], [1, 2])
    then("Transpose", perm=[0, 3, 1, 2])
    if recipe.swaps:
        then("Gather", [2, 1, 0], axis=1)
    if np.any(recipe.borders):
        then("Pad", np.transpose(recipe.borders).ravel(), np.uint8(recipe.pad[0]), [2, 3])
    then("DequantizeLinear", recipe.gain.astype(np.float32), axis=1)
    if recipe.bias.any():
        then("Add", recipe.bias.astype(np.float32).reshape(3, 1, 1))
    return nodes, inputs, constants
