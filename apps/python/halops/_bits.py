"""Moves elements of a type that the library lacks, such as complex64, as integers of the same size."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

# The keyword that gives an operator's constant element.
CONSTANTS = {"pad": "value", "resize": "extrapolation_value", "grid_sample": "fill", "affine_sample": "fill"}
INTERPOLATING = ("resize", "grid_sample", "affine_sample")


def move(
    function: Callable[..., Any], x: Any, others: tuple[Any, ...], out: Any, keywords: dict[str, Any]
) -> Any:
    """The operator's result, or None if x cannot be read as integers."""
    name = function.__name__
    x, bits = _with_bits(x)
    if bits is None:
        return None
    if name in ("dilation2d", "erosion2d") or (name in INTERPOLATING and keywords.get("mode") != "nearest"):
        raise ValueError(
            f"x has elements of type {x.dtype}, which only pad, depth_to_space, space_to_depth "
            'and mode="nearest" take; convert it first'
        )
    if keywords.get("out_dtype") is not None:
        raise ValueError(f"out_dtype is given for x of type {x.dtype}, expected none: its elements only move")
    if (constant := CONSTANTS.get(name)) and keywords.get(constant) is not None:
        keywords = keywords | {constant: _element(constant, keywords[constant], x.dtype)}
    if out is None:
        return function(bits, *others, **keywords).view(x.dtype)
    target, target_bits = _with_bits(out)
    dtype = getattr(target, "dtype", None)
    if str(dtype).removeprefix("torch.") != str(x.dtype).removeprefix("torch.") or target_bits is None:
        raise ValueError(f"out has elements of type {dtype}, expected x's {x.dtype}, a whole number apart")
    function(bits, *others, out=target_bits, **keywords)
    return out


def _with_bits(array: Any) -> tuple[Any, Any]:
    """The array as torch's or NumPy's, and its view as integers, which is None if there is no such view."""
    # Signed, since Pillow's nearest has a rule of its own for uint16.
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        size = array.element_size()
        return array, array.view(getattr(torch, f"int{8 * size}")) if size <= 8 else None
    if not isinstance(array, np.ndarray):
        try:
            array = np.from_dlpack(array)
        except (AttributeError, BufferError, RuntimeError, TypeError):
            return array, None
    size = array.itemsize
    if size not in (1, 2, 4, 8) or array.dtype.hasobject or any(stride % size for stride in array.strides):
        return array, None
    return array, np.asarray(array).view(f"i{size}")


def _element(name: str, given: Any, dtype: Any) -> int:
    """The bits of a constant in that type."""
    if math.prod(getattr(given, "shape", ())) != 1:
        raise ValueError(f"{name} has {given!r}, expected one element")
    # A NumPy time would lose its unit.
    value = (
        given.item() if hasattr(given, "item") and not isinstance(given, (np.ndarray, np.generic)) else given
    )
    try:
        bits = _numpy_element(value, dtype) if isinstance(dtype, np.dtype) else _torch_element(value, dtype)
    except (AttributeError, OverflowError, RuntimeError, TypeError, ValueError):
        bits = None
    if bits is None:
        raise ValueError(f"{name} is {given!r}, which {dtype} cannot hold")
    return bits


def _parts(value: Any) -> tuple[float, float]:
    value = value.item() if hasattr(value, "item") else value
    number = complex(value.real, value.imag)
    return number.real, number.imag


def _is_rounded(before: Any, after: Any, limits: Any) -> bool:
    """Whether a cast only rounded. Some types saturate, and some lack infinities, a sign or zero."""
    wanted, found = _parts(before), _parts(after)
    return all(
        old == new or (math.isnan(old) and math.isnan(new)) or float(limits.min) <= old <= float(limits.max)
        for old, new in zip(wanted, found)
    )


def _torch_element(value: Any, dtype: Any) -> int | None:
    torch, (real, imaginary) = sys.modules["torch"], _parts(value)
    if imaginary and not dtype.is_complex:
        return None
    wide = torch.tensor([real, imaginary], dtype=torch.float64, device="cpu")
    element = (torch.view_as_complex(wide) if dtype.is_complex else wide[0]).to(dtype)
    return int(_with_bits(element)[1]) if _is_rounded(value, element, torch.finfo(dtype)) else None


def _numpy_element(value: Any, dtype: np.dtype[Any]) -> int | None:
    given = np.asarray(value).reshape(())
    if given.dtype.kind == "c" and dtype.kind != "c":
        return None
    with np.errstate(all="ignore"):
        element = given.astype(dtype)
        if dtype.kind == "c":
            is_held = _is_rounded(given, element, np.finfo(dtype))
        else:
            back = element.astype(given.dtype)
            is_held = bool(back == given or (back != back and given != given))  # noqa: PLR0124 - NaN and NaT.
    return int(element.view(f"i{dtype.itemsize}")) if is_held else None
