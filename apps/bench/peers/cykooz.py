from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
from cykooz_resizer import CropBox, FilterType, ImageData, PixelType, ResizeAlg, ResizeOptions, Resizer
from cykooz_resizer.rust_lib import ResizerThreadPool

from .. import chains
from ..call import Array, Call, Entry, Forms
from ..recipe import Recipe

VERSION = version("cykooz.resizer")

ALGORITHMS = {
    "nearest": ResizeAlg.nearest(),
    "linear": ResizeAlg.convolution(FilterType.bilinear),
    "cubic": ResizeAlg.convolution(FilterType.catmull_rom),
    "lanczos3": ResizeAlg.convolution(FilterType.lanczos3),
    "box": ResizeAlg.convolution(FilterType.box),
    "area": ResizeAlg.convolution(FilterType.box),
    "gaussian": ResizeAlg.convolution(FilterType.gaussian),
    "mitchell": ResizeAlg.convolution(FilterType.mitchell),
}
TYPES = {"uint8": "U8", "uint16": "U16", "float32": "F32"}


def forms(call: Call, threads: int) -> Forms:
    if call.op != "resize" or call.rank != 2 or call.mode not in ALGORITHMS:
        return {}
    # RGB may be faster with a fourth channel, which is how Pillow stores it.
    channels = call.planar.shape[1]
    groups = {channels} if channels == 1 or call.alpha else {1, min(channels, 4), 4}
    return {f"{group}-channel": partial(_prepare, call, group, threads) for group in sorted(groups)}


def _prepare(call: Call, channels: int, threads: int) -> Entry:
    dtype, (height, width) = call.planar.dtype, call.attrs["sizes"]
    pixel = PixelType[TYPES[dtype.name] + (f"x{channels}" if channels > 1 else "")]
    pairs = [
        (ImageData(each.shape[1], each.shape[0], pixel, each.tobytes()), ImageData(width, height, pixel))
        for each in call.pictures(channels)
    ]
    resizer, options = Resizer(), _options(call, threads)

    def read(_: object) -> Array:
        buffers = (np.frombuffer(result.get_buffer(), dtype) for _, result in pairs)
        return call.join([buffer.reshape(height, width, channels) for buffer in buffers])

    return Entry(lambda: [resizer.resize(*pair, options) for pair in pairs], read, in_place=True)


def links(recipe: Recipe, threads: int) -> chains.Links:
    def prepare() -> chains.Resizer:
        cut, (left, top, right, bottom) = recipe.boxed()
        part, (height, width) = recipe.frame[cut.source], cut.sizes
        rows, result = list(part), ImageData(width, height, PixelType.U8x3)
        options = _options(recipe.call, threads)
        options.crop_box = CropBox(left, top, right - left, bottom - top)
        resizer = Resizer()

        def resize() -> Array:
            # It takes only bytes, and joining rows makes them with one copy.
            resizer.resize(
                ImageData(part.shape[1], len(rows), PixelType.U8x3, b"".join(rows)), result, options
            )
            return np.frombuffer(result.get_buffer(), np.uint8).reshape(height, width, 3)

        return resize

    return chains.Links({"resize box": prepare})


def _options(call: Call, threads: int) -> Any:
    pool = ResizerThreadPool(threads) if threads > 1 else None
    return ResizeOptions(ALGORITHMS[call.mode], use_alpha=call.alpha, thread_pool=pool)
