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


# What a peer offers for a call: the name of each form, and a function that prepares it.
Forms = dict[str, Callable[[], Entry]]


@dataclass(frozen=True)
class Call:
    """The image has a batch, and its channels are first or last."""

    op: str
    inputs: tuple[Array, ...]
    attrs: dict[str, Any]

    def entry(self) -> Entry:
        """halops's own: the public function, on the inputs as they are."""
        import halops  # Late, so that inputs can be made where the module is not built.

        function, inputs, attrs = getattr(halops, self.op), self.inputs, self.attrs
        return Entry(lambda: function(*inputs, **attrs), to_planar if self.is_packed else np.asarray)

    @property
    def is_packed(self) -> bool:
        if self.op == "pad":  # It has no layout, but channels are not padded.
            return any(self.attrs["pads"][1 :: self.inputs[0].ndim])
        return self.op == "affine_grid" or self.attrs.get("layout", "").endswith("C")

    @property
    def planar(self) -> Array:
        return to_planar(self.inputs[0]) if self.is_packed else self.inputs[0]

    def image(self, *, packed: bool) -> Array:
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

    @property
    def pixel_thetas(self) -> Array:
        """Theta as maps from output indices to input indices."""
        to_input, to_output = self.to_pixels(self.planar.shape[2:]), self.to_pixels(self.attrs["sizes"])
        thetas = [to_input @ np.vstack([theta, [0, 0, 1]]) for theta in self.inputs[1]]
        return np.array([theta[:2] @ np.linalg.inv(to_output) for theta in thetas])

    def pictures(self, channels: int) -> list[Array]:
        """Each image as H,W,`channels` pictures, the last one filled up with zeros."""
        packed = self.image(packed=True)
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
