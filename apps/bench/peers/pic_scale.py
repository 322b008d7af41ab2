from functools import partial

import numpy as np
import pic_scale

from ..call import Call, Entry, Forms
from ..chains import Links, Resizer
from ..recipe import Cut, Recipe
from .pillow import FILTERS, can_resize, image_of, images

VERSION = pic_scale.__version__


def forms(call: Call, threads: int) -> Forms:
    def prepare() -> Entry:
        sources, resampling = images(call), getattr(pic_scale.Resampling, FILTERS[call.mode])
        height, width = call.attrs["sizes"]
        plan = pic_scale.Plan(sources[0].size, (width, height), resampling, sources[0].mode, workers=threads)
        return Entry(lambda: [plan.resize(source) for source in sources], call.join)

    return {"Plan": prepare} if can_resize(call) else {}


def links(recipe: Recipe, threads: int) -> Links:
    def resizer(cut: Cut) -> Resizer:
        source = partial(image_of, recipe.frame, cut.source)
        resampling, (height, width) = getattr(pic_scale.Resampling, FILTERS[recipe.call.mode]), cut.sizes
        plan = pic_scale.Plan(source().size, (width, height), resampling, "RGB", workers=threads)
        return lambda: np.asarray(plan.resize(source()))[cut.kept]

    return Links({f"Plan {name}": partial(resizer, cut) for name, cut in recipe.cuts().items()})
