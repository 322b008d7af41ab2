from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from ..call import Call, Entry, Forms, to_planar

VERSION = tf.__version__

Run = Callable[[], Any]


def forms(call: Call, threads: int) -> Forms:
    tf.config.threading.set_intra_op_parallelism_threads(threads)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    operator = _OPERATORS.get(call.op)
    if call.op == "dilation2d":
        operator = _max_pool if call.is_box_dilation else _dilation if call.is_weighted_dilation else None
    if operator is None or call.rank != 2:
        return {}
    return {"packed": lambda: Entry(operator(call, tf.constant(call.image(packed=True))), to_planar)}


def _resize(call: Call, x: Any) -> Run:
    size = tf.constant(call.attrs["sizes"])
    # The raw operators spare it the Python of tf.image.resize.
    raw = {"nearest": "ResizeNearestNeighbor", "linear": "ResizeBilinear", "cubic": "ResizeBicubic"}
    if call.mode in raw and not call.antialias:
        floors = call.mode == "nearest" and call.attrs.get("like") in ("pytorch", "opencv")
        options = {
            "align_corners": call.align_corners,
            "half_pixel_centers": not (call.align_corners or floors),
        }
        return partial(getattr(tf.raw_ops, raw[call.mode]), images=x, size=size, **options)
    method = {"linear": "bilinear", "cubic": "bicubic", "mitchell": "mitchellcubic"}.get(call.mode, call.mode)
    return partial(tf.image.resize, x, size, method, antialias=call.antialias)


def _affine_sample(call: Call, x: Any) -> Run:
    return partial(
        tf.raw_ops.ImageProjectiveTransformV3,
        images=x,
        transforms=tf.constant(np.pad(call.thetas("pixels").reshape(-1, 6), [(0, 0), (0, 2)]), tf.float32),
        output_shape=tf.constant(call.attrs["sizes"]),
        fill_value=tf.constant(0.0),
        interpolation="NEAREST" if call.mode == "nearest" else "BILINEAR",
        fill_mode={"zeros": "CONSTANT", "border": "NEAREST", "reflection": "REFLECT"}[call.padding_mode],
    )


def _dilation(call: Call, x: Any) -> Run:
    return partial(
        tf.raw_ops.Dilation2D,
        input=x,
        filter=tf.constant(call.inputs[1]),
        strides=[1, *call.strides, 1],
        rates=[1, *call.dilations, 1],
        padding=call.attrs.get("padding", "VALID"),
    )


def _max_pool(call: Call, x: Any) -> Run:
    """One axis at a time, which is the cheaper way."""
    (kh, kw), (sh, sw) = call.inputs[1].shape, call.strides
    pool = partial(tf.nn.max_pool2d, padding=call.attrs.get("padding", "VALID"))
    return lambda: pool(pool(x, (kh, 1), (sh, 1)), (1, kw), (1, sw))


def _pad(call: Call, x: Any) -> Run:
    pads = tf.constant([(0, 0), *call.borders, (0, 0)])
    if call.mode != "constant":
        return partial(tf.raw_ops.MirrorPad, input=x, paddings=pads, mode=call.mode.upper())
    value = tf.constant(call.attrs.get("value", 0), x.dtype)
    return partial(tf.raw_ops.PadV2, input=x, paddings=pads, constant_values=value)


_OPERATORS: dict[str, Callable[[Call, Any], Run]] = {
    "resize": _resize,
    "affine_sample": _affine_sample,
    "pad": _pad,
    "depth_to_space": lambda call, x: partial(tf.nn.depth_to_space, x, call.attrs["block_size"]),
    "space_to_depth": lambda call, x: partial(tf.nn.space_to_depth, x, call.attrs["block_size"]),
}
