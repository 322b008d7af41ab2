from functools import partial

import numpy as np
import PIL
from PIL import Image

from ..call import Array, Call, Entry, Forms
from ..chains import Links, Resizer
from ..recipe import Cut, Recipe

VERSION = PIL.__version__

# Pillow's names, which pic-scale has too.
FILTERS = {
    "nearest": "NEAREST",
    "linear": "BILINEAR",
    "cubic": "BICUBIC",
    "lanczos3": "LANCZOS",
    "box": "BOX",
    "area": "BOX",
    "hamming": "HAMMING",
}


def can_resize(call: Call) -> bool:
    return call.op == "resize" and call.rank == 2 and call.mode in FILTERS


def images(call: Call) -> list[Image.Image]:
    """RGB, LA or RGBA images if the call has such, and else one for each plane."""
    channels = call.planar.shape[1]
    if channels in ((2, 4) if call.alpha else (3,)) and call.planar.dtype == "uint8":
        return [Image.fromarray(picture) for picture in call.pictures(channels)]
    return [Image.fromarray(picture[..., 0]) for picture in call.pictures(1)]


def forms(call: Call, _threads: int) -> Forms:
    def prepare() -> Entry:
        sources, resampling = images(call), Image.Resampling[FILTERS[call.mode]]
        height, width = call.attrs["sizes"]
        return Entry(lambda: [source.resize((width, height), resampling) for source in sources], call.join)

    return {"Image": prepare} if can_resize(call) else {}


def image_of(frame: Array, part: tuple[slice, ...]) -> Image.Image:
    """With the one copy that Pillow needs, since it stores four bytes for a pixel."""
    (rows, columns), stride = part, frame.strides[0]
    size = columns.stop - columns.start, rows.stop - rows.start
    memory = frame.ravel()[rows.start * stride + 3 * columns.start :]
    return Image.frombuffer("RGB", size, memory, "raw", "RGB", stride, 1)


def links(recipe: Recipe, _threads: int) -> Links:
    def resizer(cut: Cut, box: tuple[float, float, float, float] | None = None) -> Resizer:
        source = partial(image_of, recipe.frame, cut.source)
        resampling, (height, width) = Image.Resampling[FILTERS[recipe.call.mode]], cut.sizes
        return lambda: np.asarray(source().resize((width, height), resampling, box))[cut.kept]

    cuts = {name: (cut, None) for name, cut in recipe.cuts().items()} | {"box": recipe.boxed()}
    return Links({f"resize {name}": partial(resizer, cut, box) for name, (cut, box) in cuts.items()})
