"""halops for NumPy arrays, with each call made on the device. The recorded cases run through this."""

from collections.abc import Callable
from typing import Any

import halops

from ..bench.call import Array
from .device import to_device


def __getattr__(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(halops, name)

    def run(*inputs: Array, **attributes: Any) -> Any:
        return function(*map(to_device, inputs), **attributes).cpu().numpy()

    return function if name.endswith("_shape") or name == "window" else run
