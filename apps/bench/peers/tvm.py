"""TVM's topi operators. It ships no CPU schedules for them, so they get a plain one, and LLVM's vectorizer."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import tvm
from tvm import te, topi

from ..call import Array, Call, Entry, Forms, to_planar

VERSION = tvm.__version__


def compiled(operator: Callable[..., Any], *inputs: Array, parallel: bool = False) -> Entry:
    """Builds a function of topi tensors for this CPU and these shapes."""
    placeholders = [te.placeholder(array.shape, array.dtype.name) for array in inputs]
    output = operator(*placeholders)
    schedule = tvm.s_tir.Schedule(te.create_prim_func([*placeholders, output]))
    for stage in schedule.get_child_blocks(schedule.get_sblock("root")) if parallel else []:
        schedule.parallel(next(loop for loop in schedule.get_loops(stage) if schedule.get(loop).extent > 1))
    function = tvm.compile(schedule.mod, {"kind": "llvm", "mcpu": tvm.target.codegen.llvm_get_system_cpu()})
    result = tvm.runtime.empty([int(extent) for extent in output.shape], output.dtype)
    arguments = [tvm.runtime.tensor(np.ascontiguousarray(array)) for array in inputs]
    return Entry(partial(function["main"], *arguments, result), lambda _: result.numpy(), in_place=True)


def forms(call: Call, threads: int) -> Forms:
    # Read when its pool starts. It would otherwise pin the thread that all contestants share.
    os.environ.update(TVM_NUM_THREADS=str(threads), TVM_BIND_THREADS="0")
    build = partial(compiled, parallel=threads > 1)

    def prepare(operator: Callable[..., Any], packed: bool, *others: Array) -> Entry:
        entry = build(partial(operator, call, packed), call.image(packed=packed), *others)
        return replace(entry, read=lambda result: (to_planar if packed else np.asarray)(entry.read(result)))

    if call.op == "affine_grid":
        return {"planar": partial(build, partial(_affine_grid, call), call.inputs[0])}
    if call.op == "grid_sample":
        return {"planar": partial(prepare, _grid_sample, False, to_planar(call.inputs[1]))}
    if call.op == "affine_sample":
        return {"planar": partial(prepare, _affine_sample, False, call.thetas("normalized"))}
    if call.is_weighted_dilation:
        return {
            "planar": partial(prepare, _dilation, False, call.inputs[1].transpose(2, 0, 1)),
            "packed": partial(prepare, _dilation, True, call.inputs[1]),
        }
    operator = _max_pool if call.is_box_dilation else _OPERATORS.get(call.op)
    if operator is None:
        return {}
    return {"planar": partial(prepare, operator, False), "packed": partial(prepare, operator, True)}


def _layout(call: Call, packed: bool) -> str:
    space = "DHW"[-call.rank :]
    return f"N{space}C" if packed else f"NC{space}"


def _resize(call: Call, packed: bool, x: Any) -> Any:
    resize = getattr(topi.image, f"resize{call.rank}d")
    method = "nearest_neighbor" if call.mode == "nearest" else call.mode
    coordinates = call.attrs.get("coordinates", "asymmetric" if call.mode == "nearest" else "half_pixel")
    sizes = tuple(call.attrs["sizes"])  # It would overwrite a list.
    return resize(x, [0.0] * 2 * call.rank, sizes, _layout(call, packed), method, coordinates)


def _grid_sample(call: Call, packed: bool, x: Any, grid: Any) -> Any:
    method = {"linear": "bilinear", "cubic": "bicubic"}.get(call.mode, call.mode)
    layout = _layout(call, packed)
    return topi.image.grid_sample(x, grid, method, layout, call.padding_mode, call.align_corners)


def _affine_grid(call: Call, theta: Any) -> Any:
    return topi.image.affine_grid(theta, call.attrs["sizes"], call.align_corners)


def _affine_sample(call: Call, packed: bool, x: Any, theta: Any) -> Any:
    return _grid_sample(call, packed, x, _affine_grid(call, theta))


def _sides(call: Call, packed: bool) -> list[list[int]]:
    """Every axis's before, and every axis's after."""
    pairs = [(0, 0), *call.borders, (0, 0)] if packed else [(0, 0), (0, 0), *call.borders]
    return [list(side) for side in zip(*pairs, strict=True)]


def _dilation(call: Call, packed: bool, x: Any, weights: Any) -> Any:
    # Its own border is zero, which is another result. This pad takes the place of that one.
    padded = topi.nn.pad(x, *_sides(call, packed), te.min_value(x.dtype))
    dilation = topi.image.dilation2d_nhwc if packed else topi.image.dilation2d_nchw
    return dilation(padded, weights, call.strides, "VALID", call.dilations)


def _max_pool(call: Call, packed: bool, x: Any) -> Any:
    for kernel, strides, pads in call.poolings:
        x = topi.nn.pool2d(x, kernel, strides, call.dilations, pads, "max", layout=_layout(call, packed))
    return x


def _pad(call: Call, packed: bool, x: Any) -> Any:
    if call.mode == "constant":
        return topi.nn.pad(x, *_sides(call, packed), call.attrs.get("value", 0))
    if call.mode in ("reflect", "symmetric"):
        return topi.nn.mirror_pad(x, *_sides(call, packed), call.mode.upper())
    return (topi.nn.replicate_pad if call.mode == "edge" else topi.nn.circular_pad)(x, *_sides(call, packed))


def _depth_to_space(call: Call, packed: bool, x: Any) -> Any:
    return topi.nn.depth_to_space(x, call.attrs["block_size"], _layout(call, packed), call.mode)


def _space_to_depth(call: Call, packed: bool, x: Any) -> Any:
    return topi.nn.space_to_depth(x, call.attrs["block_size"], _layout(call, packed))


_OPERATORS: dict[str, Callable[[Call, bool, Any], Any]] = {
    "resize": _resize,
    "pad": _pad,
    "depth_to_space": _depth_to_space,
    "space_to_depth": _space_to_depth,
}
