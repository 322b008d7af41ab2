"""A call with its inputs, and the forms in which a peer may want them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# The attributes of preprocess that are its resize's.
FILTER_ATTRIBUTES = (
    "mode",
    "like",
    "antialias",
    "coordinates",
    "nearest_rounding",
    "cubic_coeff_a",
    "exclude_outside",
)


def to_planar(packed: Any) -> Array:
    return np.moveaxis(np.asarray(packed), -1, 1)


@dataclass(frozen=True)
class Entry:
    """One way to make a call. Only `run` is timed. `read` makes its result an array with channels first."""

    run: Callable[[], Any]
    read: Callable[[Any], Array] = np.asarray
    in_place: bool = False  # It writes into a result that exists already.


# What a peer offers for a call: the name of each form, and a function that prepares it.
Forms = dict[str, Callable[[], Entry]]


@dataclass(frozen=True)
class Call:
    """The image has a batch, and its channels are first or last."""

    op: str
    inputs: tuple[Array, ...]
    attrs: dict[str, Any]

    def entry(self, *, in_place: bool = False) -> Entry:
        """halops's own: the public function, on the inputs as they are. In place, it is given `out`."""
        import halops  # Late, so that inputs can be made where the module is not built.

        function, inputs, attrs = getattr(halops, self.op), self.inputs, self.attrs
        if in_place:
            attrs = attrs | {"out": function(*inputs, **attrs)}
        read = to_planar if self.is_packed else np.asarray
        return Entry(lambda: function(*inputs, **attrs), read, in_place)

    @property
    def is_move(self) -> bool:
        return self.op in ("pad", "depth_to_space", "space_to_depth")

    @property
    def is_view(self) -> bool:
        return not self.inputs[0].flags.c_contiguous

    @property
    def has_chains(self) -> bool:
        """Whether it is a preprocess to float32 NCHW, the one output that chains make."""
        output = self.attrs.get("out_dtype", "float32"), self.attrs.get("out_layout", "NCHW")
        return self.op == "preprocess" and output == ("float32", "NCHW")

    @property
    def is_packed(self) -> bool:
        if self.op == "pad":  # It has no layout, but channels are not padded.
            return any(self.attrs["pads"][1 :: self.inputs[0].ndim])
        return self.op == "affine_grid" or self.attrs.get("layout", "").endswith("C")

    @property
    def planar(self) -> Array:
        return to_planar(self.inputs[0]) if self.is_packed else self.inputs[0]

    def image(self, *, packed: bool) -> Array:
        """The dense image for a peer's form. It is refused where making it would do part of the job."""
        if self.is_view:
            raise ValueError("it is not given a dense copy of a view")
        if self.is_move and packed != self.is_packed:
            raise ValueError("a move runs only in the workload's layout")
        return np.ascontiguousarray(np.moveaxis(self.planar, 1, -1) if packed else self.planar)

    @property
    def rank(self) -> int:
        """The number of spatial axes."""
        return len(self.attrs["sizes"]) if self.op == "affine_grid" else self.planar.ndim - 2

    @property
    def mode(self) -> str:
        default = {"pad": "constant", "depth_to_space": "DCR", "space_to_depth": "DCR"}.get(self.op, "linear")
        return str(self.attrs.get("mode", default))

    @property
    def antialias(self) -> bool:
        return bool(self.attrs.get("antialias", self.attrs.get("like", "").startswith("pillow")))

    @property
    def alpha(self) -> bool:
        """Whether a resize takes the last channel for straight alpha."""
        is_la_or_rgba = self.is_packed and self.planar.dtype == "uint8" and self.planar.shape[1] in (2, 4)
        return bool(
            self.attrs.get("alpha", is_la_or_rgba and self.attrs.get("like", "").startswith("pillow"))
        )

    @property
    def align_corners(self) -> bool:
        return bool(self.attrs.get("align_corners", self.attrs.get("coordinates") == "align_corners"))

    @property
    def gain(self) -> Array:
        """What one gray level adds to preprocess's result, in every channel or in each."""
        return np.asarray(np.divide(self.attrs.get("scale", 1 / 255), self.attrs.get("std", 1)))

    def resize(self, sizes: list[int]) -> "Call":
        """A resize of preprocess's whole frame, with its filter."""
        attrs = {name: self.attrs[name] for name in FILTER_ATTRIBUTES if name in self.attrs}
        return Call("resize", self.inputs, attrs | {"layout": "NHWC", "sizes": sizes})

    @property
    def padding_mode(self) -> str:
        return str(self.attrs.get("padding_mode", "zeros"))

    @property
    def strides(self) -> list[int]:
        return list(self.attrs.get("strides", [1, 1]))

    @property
    def dilations(self) -> list[int]:
        return list(self.attrs.get("dilations", [1, 1]))

    @property
    def poolings(self) -> list[tuple[list[int], list[int], list[int]]]:
        """A box dilation as max pools: the kernel, the strides, and the top, left, bottom and right pads."""
        (kh, kw), (sh, sw) = self.inputs[1].shape, self.strides
        (top, bottom), (left, right) = self.borders
        # One axis at a time is the cheaper way, unless the windows hardly overlap.
        if kh * kw <= kh * sw + kw:
            return [([kh, kw], [sh, sw], [top, left, bottom, right])]
        return [([kh, 1], [sh, 1], [top, 0, bottom, 0]), ([1, kw], [1, sw], [0, left, 0, right])]

    @property
    def is_box_dilation(self) -> bool:
        return self.op == "dilation2d" and self.inputs[1].dtype == bool and bool(self.inputs[1].all())

    @property
    def is_weighted_dilation(self) -> bool:
        return self.op == "dilation2d" and self.inputs[1].ndim == 3

    @property
    def borders(self) -> list[tuple[int, int]]:
        """What a pad or a window adds before and after each spatial axis."""
        pads = self.attrs.get("pads", [])
        if self.op != "pad":
            import halops

            pads, _ = halops.window(self.inputs[0].shape, kernel=self.inputs[1].shape[:2], **self.attrs)
        pairs = list(zip(pads[: len(pads) // 2], pads[len(pads) // 2 :], strict=True))
        return pairs[1:-1] if self.is_packed else pairs[2:]

    def to_pixels(self, extents: Sequence[int]) -> Array:
        """The 3 by 3 matrix from normalized x, y to the pixel indices of an image."""
        height, width = extents
        x_scale, y_scale = (width - self.align_corners) / 2, (height - self.align_corners) / 2
        return np.array([[x_scale, 0, (width - 1) / 2], [0, y_scale, (height - 1) / 2], [0, 0, 1]])

    def thetas(self, units: str) -> Array:
        """Theta in `pixels`, from output indices to input indices, or `normalized`."""
        if units == self.attrs.get("grid_units", "normalized"):
            return self.inputs[-1]
        left, right = self.to_pixels(self.planar.shape[2:]), self.to_pixels(self.attrs["sizes"])
        left, right = (left, np.linalg.inv(right)) if units == "pixels" else (np.linalg.inv(left), right)
        thetas = [left @ np.vstack([theta, [0, 0, 1]]) @ right for theta in self.inputs[-1]]
        return np.array(thetas, np.float64 if units == "pixels" else np.float32)[:, :2]

    def pictures(self, channels: int) -> list[Array]:
        """Each image as H,W,`channels` pictures, the last one filled up with zeros."""
        if self.is_move and channels != (self.planar.shape[1] if self.is_packed else 1):
            raise ValueError("a move runs only in the workload's layout")
        packed = self.image(packed=True) if self.is_packed else np.moveaxis(self.image(packed=False), 1, -1)
        packed = np.pad(packed, [(0, 0)] * 3 + [(0, -packed.shape[-1] % channels)])
        return [
            np.ascontiguousarray(image[..., first : first + channels])
            for image in packed
            for first in range(0, packed.shape[-1], channels)
        ]

    def join(self, pictures: Sequence[Any]) -> Array:
        """The inverse of pictures(), with channels first."""
        planes = np.concatenate([np.atleast_3d(picture).transpose(2, 0, 1) for picture in pictures])
        batch, channels = self.planar.shape[:2]
        return planes.reshape(batch, -1, *planes.shape[1:])[:, :channels]
