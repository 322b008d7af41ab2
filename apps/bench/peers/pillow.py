import PIL
from PIL import Image

from ..call import Call, Entry, Forms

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
    """RGB images if the call has such, and else one for each plane."""
    if call.planar.shape[1] == 3 and call.planar.dtype == "uint8":
        return [Image.fromarray(picture) for picture in call.pictures(3)]
    return [Image.fromarray(picture[..., 0]) for picture in call.pictures(1)]


def forms(call: Call, _threads: int) -> Forms:
    def prepare() -> Entry:
        sources, resampling = images(call), Image.Resampling[FILTERS[call.mode]]
        height, width = call.attrs["sizes"]
        return Entry(lambda: [source.resize((width, height), resampling) for source in sources], call.join)

    return {"Image": prepare} if can_resize(call) else {}
