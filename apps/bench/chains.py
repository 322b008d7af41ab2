"""The peers of preprocess: each library's resize, followed by each library's way to finish."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from .call import Array, Entry, Forms
from .recipe import Recipe

# From the frame to the HWC bytes that are kept of the resized image.
Resizer = Callable[[], Array]
# From those to the output: it pads, orders the channels, normalizes and transposes.
Finisher = Callable[[Array], Any]


@dataclass(frozen=True)
class Links:
    """What one library has for a recipe, by name. A resizer comes as the function that prepares it."""

    resizers: dict[str, Callable[[], Resizer]] = field(default_factory=dict)
    finishers: dict[str, Finisher] = field(default_factory=dict)
    complete: Forms = field(default_factory=dict)


def forms(recipe: Recipe, own: Links, everyone: Iterable[Links]) -> Forms:
    """The chains that start in one library."""
    finishers = {"NumPy": _numpy_finisher(recipe)}
    for links in everyone:
        finishers |= links.finishers
    return own.complete | {
        f"{first} + {second}": partial(_join, prepare, finish)
        for first, prepare in own.resizers.items()
        for second, finish in finishers.items()
    }


def _join(prepare: Callable[[], Resizer], finish: Finisher) -> Entry:
    resize = prepare()
    return Entry(lambda: finish(resize()))


def _numpy_finisher(recipe: Recipe) -> Finisher:
    canvas, step = recipe.canvases(), -1 if recipe.swaps else 1
    gain, bias = (each.astype(np.float32).reshape(3, 1, 1) for each in (recipe.gain, recipe.bias))
    has_bias = bias.any()

    def finish(pixels: Array) -> Array:
        result, planes = canvas()
        planes[...] = pixels.transpose(2, 0, 1)[::step]
        planes *= gain
        if has_bias:
            planes += bias
        return result

    return finish
