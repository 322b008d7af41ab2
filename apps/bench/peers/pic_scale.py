import pic_scale

from ..call import Call, Entry, Forms
from .pillow import FILTERS, can_resize, images

VERSION = pic_scale.__version__


def forms(call: Call, threads: int) -> Forms:
    def prepare() -> Entry:
        sources, resampling = images(call), getattr(pic_scale.Resampling, FILTERS[call.mode])
        height, width = call.attrs["sizes"]
        plan = pic_scale.Plan(sources[0].size, (width, height), resampling, sources[0].mode, workers=threads)
        return Entry(lambda: [plan.resize(source) for source in sources], call.join)

    return {"Plan": prepare} if can_resize(call) else {}
