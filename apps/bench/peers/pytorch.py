from collections.abc import Callable
from functools import partial, reduce

import torch
from torch.nn import functional

from ..call import Array, Call, Entry, Forms
from ..chains import Links, Resizer
from ..recipe import Cut, Recipe

VERSION = torch.__version__.partition("+")[0]

Run = Callable[[], torch.Tensor]


def forms(call: Call, threads: int) -> Forms:
    torch.set_num_threads(threads)
    if call.op == "affine_grid":
        grid = _affine_grid(call, torch.from_numpy(call.inputs[0]))
        return {"affine_grid": lambda: Entry(grid, lambda result: result.movedim(-1, 1).numpy())}
    operator = operator_for(call)
    if operator is None:
        return {}

    def prepare(packed: bool) -> Entry:
        x = torch.from_numpy(call.image(packed=packed))
        x = x.movedim(-1, 1) if packed else x
        if call.op != "grid_sample" or x.dtype == torch.float32:
            return Entry(operator(call, x))
        # It samples only the grid's type, so its users convert there and back.
        run = operator(call, floats := x.float())
        return Entry(lambda: (floats.copy_(x), run().to(x.dtype))[1])

    return {"planar": partial(prepare, False), "packed": partial(prepare, True)}


def operator_for(call: Call) -> Callable[[Call, torch.Tensor], Run] | None:
    """It takes the first input, with channels first, and runs on that one's device."""
    return _max_pool if call.is_box_dilation else _OPERATORS.get(call.op)


def _resize(call: Call, x: torch.Tensor) -> Run:
    mode = {
        "nearest": "nearest-exact" if call.attrs.get("coordinates") == "half_pixel" else "nearest",
        "linear": ("linear", "bilinear", "trilinear")[call.rank - 1],
        "cubic": "bicubic",
        "area": "inter-area" if call.attrs.get("like") == "opencv" else "area",
        "lanczos3": "lanczos",
    }.get(call.mode, call.mode)
    options = {"mode": mode, "align_corners": call.align_corners or None, "antialias": call.antialias}
    return partial(functional.interpolate, x, call.attrs["sizes"], **options)


def _sampler(call: Call, x: torch.Tensor) -> Callable[..., torch.Tensor]:
    mode = {"linear": "bilinear", "cubic": "bicubic"}.get(call.mode, call.mode)
    options = {"mode": mode, "padding_mode": call.padding_mode, "align_corners": call.align_corners}
    return partial(functional.grid_sample, x, **options)


def _grid_sample(call: Call, x: torch.Tensor) -> Run:
    return partial(_sampler(call, x), torch.from_numpy(call.inputs[1]).to(x.device))


def _affine_grid(call: Call, x: torch.Tensor) -> Run:
    theta = torch.from_numpy(call.thetas("normalized")).to(x.device)
    shape = [len(theta), x.shape[1], *call.attrs["sizes"]]
    return partial(functional.affine_grid, theta, shape, call.align_corners)


def _affine_sample(call: Call, x: torch.Tensor) -> Run:
    sample, grid = _sampler(call, x), _affine_grid(call, x)
    return lambda: sample(grid())


def _max_pool(call: Call, x: torch.Tensor) -> Run:
    steps = [(kernel, strides, pads[:2], call.dilations) for kernel, strides, pads in call.poolings]
    return lambda: reduce(lambda image, step: functional.max_pool2d(image, *step), steps, x)


def _pad(call: Call, x: torch.Tensor) -> Run:
    mode = {"edge": "replicate", "wrap": "circular"}.get(call.mode, call.mode)
    pads = [pad for pair in reversed(call.borders) for pad in pair]
    return partial(functional.pad, x, pads, mode, call.attrs.get("value"))


_OPERATORS: dict[str, Callable[[Call, torch.Tensor], Run]] = {
    "resize": _resize,
    "grid_sample": _grid_sample,
    "affine_grid": _affine_grid,
    "affine_sample": _affine_sample,
    "pad": _pad,
    "depth_to_space": lambda call, x: partial(torch.pixel_shuffle, x, call.attrs["block_size"]),
    "space_to_depth": lambda call, x: partial(torch.pixel_unshuffle, x, call.attrs["block_size"]),
}


def links(recipe: Recipe, threads: int) -> Links:
    torch.set_num_threads(threads)
    canvas, order = recipe.canvases(), (2, 1, 0) if recipe.swaps else (0, 1, 2)
    gain, bias = recipe.gain.tolist(), recipe.bias.tolist()

    def resizer(cut: Cut) -> Resizer:
        x = torch.from_numpy(recipe.frame)[cut.source][None].movedim(-1, 1)
        resize = _resize(recipe.call.resize(cut.sizes), x)
        return lambda: resize().numpy()[0].transpose(1, 2, 0)[cut.kept]

    def finish(pixels: Array, result: Array) -> None:
        # from_numpy would warn of a read-only array.
        source = torch.from_dlpack(pixels)
        for channel, plane in enumerate(torch.from_numpy(canvas(result))):
            plane.copy_(source[..., order[channel]]).mul_(gain[channel])
            if bias[channel]:
                plane.add_(bias[channel])

    resizers = {f"interpolate {name}": partial(resizer, cut) for name, cut in recipe.cuts().items()}
    return Links(dict(resizers), {"torch": finish})
