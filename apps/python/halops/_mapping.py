"""What preprocess_mappings returns."""

from typing import NamedTuple


class Mapping(NamedTuple):
    """The output's point x, y is at x * scale_x + offset_x, y * scale_y + offset_y in the whole frame.

    Pixel i spans i to i + 1, as in a detector's boxes.
    """

    scale_x: float
    scale_y: float
    offset_x: float
    offset_y: float
