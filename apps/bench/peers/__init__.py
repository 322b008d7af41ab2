"""The peers. Each module offers its nearest calls with forms(), and the race checks which of them count.

Those that can be part of a chain for preprocess also have links().
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from ..call import Call, Forms
from ..chains import Links
from ..recipe import Recipe

# For each module here: the peer's name, and the package that it imports.
PEERS = {
    "pytorch": ("PyTorch", "torch"),
    "onnxruntime": ("ONNX Runtime", "onnxruntime"),
    "opencv": ("OpenCV", "cv2"),
    "pillow": ("Pillow", "PIL"),
    "tensorflow": ("TensorFlow", "tensorflow"),
    "tvm": ("TVM", "tvm"),
    "pic_scale": ("pic-scale", "pic_scale"),
    "cykooz": ("cykooz.resizer", "cykooz_resizer"),
}


@dataclass(frozen=True)
class Peer:
    name: str
    version: str
    forms: Callable[[Call], Forms]
    links: Callable[[Recipe], Links] = lambda _: Links()


def installed() -> list[str]:
    return [key for key, (_, package) in PEERS.items() if find_spec(package)]


def load(key: str, threads: int) -> Peer:
    adapter = import_module(f".{key}", __name__)
    links = getattr(adapter, "links", lambda _recipe, _threads: Links())
    return Peer(
        PEERS[key][0],
        adapter.VERSION,
        lambda call: adapter.forms(call, threads),
        lambda recipe: links(recipe, threads),
    )
