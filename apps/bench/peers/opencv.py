from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np

from ..call import Array, Call, Entry, Forms

VERSION = cv2.__version__

INTERPOLATIONS = {
    "nearest": cv2.INTER_NEAREST,
    "linear": cv2.INTER_LINEAR,
    "cubic": cv2.INTER_CUBIC,
    "area": cv2.INTER_AREA,
    "lanczos4": cv2.INTER_LANCZOS4,
}
BORDERS = {
    "constant": cv2.BORDER_CONSTANT,
    "edge": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT_101,
    "symmetric": cv2.BORDER_REFLECT,
    "wrap": cv2.BORDER_WRAP,
}

# Gives the function for one picture, from the index of the image that it is part of.
Operator = Callable[[int], Callable[[Array], Any]]


def forms(call: Call, threads: int) -> Forms:
    cv2.setNumThreads(threads)
    if call.rank != 2 or not (operators := _operators(call)):
        return {}
    batch, channels = call.planar.shape[:2]

    def prepare(operator: Operator, group: int) -> Entry:
        pictures = call.pictures(group)
        functions = [operator(image) for image in range(batch)]
        jobs = [partial(functions[i * batch // len(pictures)], each) for i, each in enumerate(pictures)]
        return Entry(lambda: [job() for job in jobs], call.join)

    return {
        f"{group}-channel{variant}": partial(prepare, operator, group)
        for group in sorted({1, min(channels, 4), channels})
        for variant, operator in operators.items()
    }


def _operators(call: Call) -> dict[str, Operator]:
    if call.op == "resize" and call.mode in INTERPOLATIONS:
        size, interpolation = call.attrs["sizes"][::-1], INTERPOLATIONS[call.mode]
        return {"": lambda _: partial(cv2.resize, dsize=size, interpolation=interpolation)}
    if call.op == "grid_sample":
        return {f", {maps} maps": partial(_remap, call, maps) for maps in ("joint", "split", "integer")}
    if call.op == "affine_sample":
        return {"": partial(_warp, call)}
    if call.op in ("dilation2d", "erosion2d") and call.inputs[1].dtype == bool:
        function = cv2.dilate if call.op == "dilation2d" else cv2.erode
        (top, _), (left, _) = call.borders
        return {"": lambda _: partial(function, kernel=call.inputs[1].view(np.uint8), anchor=(left, top))}
    if call.op == "pad":
        (top, bottom), (left, right) = call.borders
        border, value = BORDERS[call.mode], [call.attrs.get("value", 0)] * 4
        return {"": lambda _: lambda x: cv2.copyMakeBorder(x, top, bottom, left, right, border, value=value)}
    return {}


def _sampling(call: Call) -> tuple[int, int]:
    reflection = "reflect" if call.align_corners else "symmetric"
    border = {"zeros": "constant", "border": "edge", "reflection": reflection}[call.padding_mode]
    return INTERPOLATIONS[call.mode], BORDERS[border]


def _remap(call: Call, maps: str, image: int) -> Callable[[Array], Any]:
    to_pixels = call.to_pixels(call.planar.shape[2:])
    joint = (call.inputs[1][image] * to_pixels.diagonal()[:2] + to_pixels[:2, 2]).astype(np.float32)
    x, y = cv2.split(joint)
    first, second = {"joint": (joint, None), "split": (x, y), "integer": cv2.convertMaps(x, y, cv2.CV_16SC2)}[
        maps
    ]
    interpolation, border = _sampling(call)
    return lambda picture: cv2.remap(picture, first, second, interpolation, borderMode=border)


def _warp(call: Call, image: int) -> Callable[[Array], Any]:
    matrix, size = call.pixel_thetas[image], call.attrs["sizes"][::-1]
    interpolation, border = _sampling(call)
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return partial(cv2.warpAffine, M=matrix, dsize=size, flags=flags, borderMode=border)
