"""The peers of preprocess: each library's resize, followed by each library's way to finish."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from .call import Array, Call, Entry, Forms
from .recipe import Recipe, recipes_of

# From the frame to the HWC bytes that are kept of the resized image.
Resizer = Callable[[], Array]
# From those into one image of the output: it pads, orders the channels, normalizes and transposes.
Finisher = Callable[[Array, Array], object]


@dataclass(frozen=True)
class Links:
    """What one library has for a recipe, by name. A resizer comes as the function that prepares it."""

    resizers: dict[str, Callable[[], Resizer]] = field(default_factory=dict)
    finishers: dict[str, Finisher] = field(default_factory=dict)
    complete: Forms = field(default_factory=dict)
    # From an NV12 frame into an RGB one.
    decoders: dict[str, Callable[[Array, Array], object]] = field(default_factory=dict)


def offers(call: Call, libraries: Sequence[Callable[[Recipe], Links]]) -> list[Forms]:
    """For each library, the chains in which it resizes."""
    recipes = recipes_of(call)
    links = [[library(recipe) for recipe in recipes] for library in libraries]
    finishers = [
        ChainMap({"NumPy": _numpy_finisher(recipe)}, *(own[index].finishers for own in links))
        for index, recipe in enumerate(recipes)
    ]
    offered = [_forms((len(recipes), *recipes[0].shape[1:]), own, finishers) for own in links]
    if call.attrs.get("format") != "nv12":
        return offered
    frames = call.inputs[0][0], recipes[0].frame
    decoders = {name: partial(decode, *frames) for own in links for name, decode in own[0].decoders.items()}
    return [
        {
            f"{first} + {rest}": partial(_after, decode, prepare)
            for first, decode in decoders.items()
            for rest, prepare in forms.items()
        }
        for forms in offered
    ]


def _forms(shape: tuple[int, ...], own: list[Links], finishers: Sequence[Mapping[str, Finisher]]) -> Forms:
    """`own` and `finishers` have an item for each image."""

    def join(first: str, second: str) -> Entry:
        steps = [(links.resizers[first](), each[second]) for links, each in zip(own, finishers, strict=True)]

        def run() -> Array:
            result = np.empty(shape, np.float32)
            for index, (resize, finish) in enumerate(steps):
                finish(resize(), result[index : index + 1])
            return result

        return Entry(run)

    return own[0].complete | {
        f"{first} + {second}": partial(join, first, second)
        for first in own[0].resizers
        for second in finishers[0]
    }


def _after(decode: Callable[[], object], prepare: Callable[[], Entry]) -> Entry:
    rest = prepare()

    def run() -> Any:
        decode()
        return rest.run()

    return Entry(run, rest.read)


def _numpy_finisher(recipe: Recipe) -> Finisher:
    canvas, step = recipe.canvases(), -1 if recipe.swaps else 1
    gain, bias = (each.astype(np.float32).reshape(3, 1, 1) for each in (recipe.gain, recipe.bias))
    has_bias = bias.any()

    def finish(pixels: Array, result: Array) -> None:
        planes = canvas(result)
        planes[...] = pixels.transpose(2, 0, 1)[::step]
        planes *= gain
        if has_bias:
            planes += bias

    return finish
