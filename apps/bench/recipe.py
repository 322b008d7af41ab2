"""A call of preprocess, taken apart into the steps that other libraries have."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .call import Array, Call

# How far each filter reaches, in pixels of the coarser image.
RADII = {"cubic": 2, "lanczos3": 3}
NV12_ATTRIBUTES = "format", "color_matrix", "full_range"


@dataclass(frozen=True)
class Axis:
    extent: int
    resized: int
    before: int  # Where the resized image starts in the output. A crop makes it negative.
    size: int
    radius: int

    @property
    def kept(self) -> slice:
        """The part of the resized image that is in the output."""
        return slice(max(-self.before, 0), min(self.resized, self.size - self.before))

    @property
    def placed(self) -> slice:
        """Where that part goes."""
        return _moved(self.kept, self.before)

    @property
    def span(self) -> tuple[float, float]:
        """What that part covers of the frame."""
        return self.kept.start * self.extent / self.resized, self.kept.stop * self.extent / self.resized

    @property
    def needed(self) -> slice:
        """The pixels that its taps can reach."""
        (start, stop), reach = self.span, self.radius * max(self.extent / self.resized, 1)
        return slice(max(math.floor(start - reach), 0), min(math.ceil(stop + reach), self.extent))

    def periods(self) -> tuple[slice, slice]:
        """Those, widened to where the pixel edges of frame and resized image meet; and the same in the latter."""
        count = math.gcd(self.extent, self.resized)
        n, m = self.extent // count, self.resized // count
        first, last = self.needed.start // n, math.ceil(self.needed.stop / n)
        return slice(first * n, last * n), slice(first * m, last * m)


@dataclass(frozen=True)
class Cut:
    """A part of the frame, what to resize it to, and what to keep of that."""

    source: tuple[slice, ...]
    sizes: list[int]
    kept: tuple[slice, ...]


class Recipe:
    """From an HWC frame, or its box of that index, to one image of float32 NCHW.

    Whatever it has for each channel is in the output's order.
    """

    def __init__(self, call: Call, index: int = 0) -> None:
        import halops

        attrs = call.attrs
        self.call, self.frame = call, call.inputs[0][0]
        self.shape = (1, *halops.preprocess_shape(self.frame.shape, **attrs)[1:])
        back = halops.preprocess_mappings(self.frame.shape, **attrs)[index]
        left, top, right, bottom = _boxes(call)[index]
        self.corner, extents = (top, left), (bottom - top, right - left)
        scales, offsets = (back.scale_y, back.scale_x), (back.offset_y - top, back.offset_x - left)
        self.axes = [
            Axis(extent, round(extent / scale), round(-offset / scale), size, RADII.get(call.mode, 1))
            for extent, scale, offset, size in zip(extents, scales, offsets, self.shape[2:])
        ]
        self.resized = [axis.resized for axis in self.axes]
        self.placed = tuple(axis.placed for axis in self.axes)
        self.borders = [(axis.placed.start, axis.size - axis.placed.stop) for axis in self.axes]
        self.swaps = attrs.get("format", "rgb") != attrs.get("out_format", "rgb")
        self.pad = np.full(3, attrs.get("pad_value", 0 if attrs.get("fit") == "center_crop" else 114))
        # The output is pixel * gain + bias.
        self.gain = np.full(3, call.gain)
        self.bias = -np.full(3, attrs.get("mean", 0.0)) / attrs.get("std", 1)

    def cuts(self) -> dict[str, Cut]:
        """For a resize that takes no crop box: the whole frame, and the least part that has the same taps."""
        whole = self._cut([slice(0, axis.extent) for axis in self.axes], self.resized, self._kept_from(0, 0))
        source, (rows, columns) = zip(*(axis.periods() for axis in self.axes))
        sizes = [rows.stop - rows.start, columns.stop - columns.start]
        trimmed = self._cut(source, sizes, self._kept_from(rows.start, columns.start))
        return {"whole": whole} | ({} if trimmed == whole else {"trimmed": trimmed})

    def boxed(self) -> tuple[Cut, tuple[float, float, float, float]]:
        """For one that does: the needed part, and the left, top, right and bottom within it."""
        (top, bottom), (left, right) = ([edge - a.needed.start for edge in a.span] for a in self.axes)
        sizes = [axis.kept.stop - axis.kept.start for axis in self.axes]
        cut = self._cut([axis.needed for axis in self.axes], sizes, tuple(slice(0, n) for n in sizes))
        return cut, (left, top, right, bottom)

    def our_resize(self) -> Call:
        """halops's resize of the whole frame or box."""
        part = self.frame[self.cuts()["whole"].source]
        return replace(self.call.resize(self.resized), inputs=(part[np.newaxis],))

    def canvases(self) -> Callable[[Array], Array]:
        """Fills the padding of an output, and gives the CHW view of the rest."""
        (rows, columns), fill = self.placed, np.float32(self.pad * self.gain + self.bias).reshape(3, 1, 1)
        sides = (
            np.s_[0, :, : rows.start],
            np.s_[0, :, rows.stop :],
            np.s_[0, :, rows, : columns.start],
            np.s_[0, :, rows, columns.stop :],
        )
        padding = [side for side in sides if np.empty(self.shape)[side].size]

        def canvas(result: Array) -> Array:
            for side in padding:
                result[side] = fill
            return result[0, :, rows, columns]

        return canvas

    def _cut(self, source: Sequence[slice], sizes: list[int], kept: tuple[slice, ...]) -> Cut:
        return Cut(tuple(map(_moved, source, self.corner)), sizes, kept)

    def _kept_from(self, *starts: int) -> tuple[slice, ...]:
        return tuple(_moved(axis.kept, -start) for axis, start in zip(self.axes, starts, strict=True))


def recipes_of(call: Call) -> list[Recipe]:
    """One for each image of the output. NV12's share an RGB frame, which a chain has to fill first."""
    if call.attrs.get("format") == "nv12":
        _, rows, width = call.inputs[0].shape
        attrs = {name: value for name, value in call.attrs.items() if name not in NV12_ATTRIBUTES}
        call = Call(call.op, (np.ones((1, rows * 2 // 3, width, 3), np.uint8),), attrs)
    return [Recipe(call, index) for index in range(len(_boxes(call)))]


def _boxes(call: Call) -> list[list[int]]:
    _, height, width, _ = call.inputs[0].shape
    return list(np.reshape(call.attrs.get("boxes", [0, 0, width, height]), (-1, 4)).tolist())


def _moved(part: slice, by: int) -> slice:
    return slice(part.start + by, part.stop + by)
