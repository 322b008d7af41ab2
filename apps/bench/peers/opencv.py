from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np

from ..call import Array, Call, Entry, Forms
from ..chains import Finisher, Links, Resizer
from ..recipe import Cut, Recipe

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
BLOB_FITS = {
    "stretch": cv2.dnn.DNN_PMODE_NULL,
    "center_crop": cv2.dnn.DNN_PMODE_CROP_CENTER,
    "letterbox": cv2.dnn.DNN_PMODE_LETTERBOX,
}

# Gives the function for one picture, from the index of the image that it is part of.
Operator = Callable[[int], Callable[[Array], Any]]


def forms(call: Call, threads: int) -> Forms:
    cv2.setNumThreads(threads)
    if call.op == "preprocess":
        return _conversions(call)
    if call.rank != 2 or not (operators := _operators(call)):
        return {}
    batch, channels = call.planar.shape[:2]

    def prepare(operator: Operator, group: int) -> Entry:
        # It takes any view, and makes the copy itself if it needs one.
        pictures = list(call.inputs[0]) if call.is_view else call.pictures(group)
        functions = [operator(image) for image in range(batch)]
        jobs = [partial(functions[i * batch // len(pictures)], each) for i, each in enumerate(pictures)]
        return Entry(lambda: [job() for job in jobs], call.join)

    return {
        f"{group}-channel{variant}": partial(prepare, operator, group)
        for group in ([channels] if call.is_view else sorted({1, min(channels, 4), channels}))
        for variant, operator in operators.items()
    }


def _conversions(call: Call) -> Forms:
    """For a preprocess that only takes NV12 to RGB bytes."""
    frame = call.inputs[0][0]
    sizes = [len(frame) * 2 // 3, frame.shape[1]]
    if call.attrs != {"format": "nv12", "sizes": sizes, "out_dtype": "uint8", "out_layout": "NHWC"}:
        return {}
    return {"cvtColor": lambda: Entry(partial(_decode, frame), lambda rgb: rgb[np.newaxis])}


def _decode(nv12: Array, rgb: Array | None = None) -> Any:
    return cv2.cvtColor(nv12, cv2.COLOR_YUV2RGB_NV12, rgb)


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
    matrix, size = call.thetas("pixels")[image], call.attrs["sizes"][::-1]
    interpolation, border = _sampling(call)
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return partial(cv2.warpAffine, M=matrix, dsize=size, flags=flags, borderMode=border)


def links(recipe: Recipe, threads: int) -> Links:
    cv2.setNumThreads(threads)
    call = recipe.call

    def resizer(cut: Cut) -> Resizer:
        # Area is the nearest that it has to an antialiased filter.
        interpolation = cv2.INTER_AREA if call.antialias else INTERPOLATIONS[call.mode]
        resize = partial(cv2.resize, recipe.frame[cut.source], cut.sizes[::-1], interpolation=interpolation)
        return lambda: resize()[cut.kept]

    def in_one_call() -> Entry:
        parameters = _blob_parameters(recipe)
        parameters.paddingmode = BLOB_FITS[call.attrs.get("fit", "stretch")]
        return Entry(partial(cv2.dnn.blobFromImageWithParams, recipe.frame, parameters))

    return Links(
        {f"resize {name}": partial(resizer, cut) for name, cut in recipe.cuts().items()},
        {"cv2 blob": _blob_finisher(recipe)} | _plane_finishers(recipe),
        {} if "boxes" in call.attrs else {"blobFromImageWithParams": in_one_call},
        {"cvtColor": _decode},
    )


def _blob_parameters(recipe: Recipe) -> Any:
    parameters = cv2.dnn.Image2BlobParams()
    parameters.size, parameters.swapRB, parameters.ddepth = recipe.shape[:1:-1], recipe.swaps, cv2.CV_32F
    parameters.scalefactor, parameters.mean = recipe.gain.tolist(), (-recipe.bias / recipe.gain).tolist()
    parameters.borderValue = recipe.pad[:: -1 if recipe.swaps else 1].tolist()
    return parameters


def _blob_finisher(recipe: Recipe) -> Finisher:
    parameters, borders = _blob_parameters(recipe), [*recipe.borders[0], *recipe.borders[1]]

    def finish(pixels: Array, result: Array) -> None:
        if any(borders):
            pixels = cv2.copyMakeBorder(pixels, *borders, cv2.BORDER_CONSTANT, value=parameters.borderValue)
        cv2.dnn.blobFromImageWithParams(pixels, result, parameters)

    return finish


def _plane_finishers(recipe: Recipe) -> dict[str, Finisher]:
    """They split the bytes, and convert each plane straight into the output."""
    canvas, step = recipe.canvases(), -1 if recipe.swaps else 1
    gain, bias = recipe.gain.tolist(), recipe.bias.tolist()
    tables = [np.float32(np.arange(256) * gain[channel] + bias[channel]) for channel in range(3)]

    def look_up(channel: int, plane: Array, out: Array) -> None:
        cv2.LUT(plane, tables[channel], out)

    # Python has no convertTo.
    def weigh(channel: int, plane: Array, out: Array) -> None:
        cv2.addWeighted(plane, gain[channel], plane, 0, bias[channel], out, cv2.CV_32F)

    def finish(convert: Callable[[int, Array, Array], None], pixels: Array, result: Array) -> None:
        planes = canvas(result)
        for channel, plane in enumerate(cv2.split(pixels)[::step]):
            convert(channel, plane, planes[channel])

    return {"cv2 LUT": partial(finish, look_up), "cv2 addWeighted": partial(finish, weigh)}
