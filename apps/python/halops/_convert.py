"""Gives an argument the type that the library wants, or refuses if its meaning would change."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray


def positions(name: str, given: Any, _image_dtype: str, image: Any) -> Any:
    if _is_on_gpu(given) and str(given.dtype) != "torch.bool":
        return given.float()
    numbers = _numbers(name, given)
    if numbers.dtype == bool:
        raise ValueError(f"{name} is bool, expected numbers")
    # A position that overflows was far outside the image, and still is.
    with np.errstate(over="ignore"):
        return _beside(image, numbers.astype(np.float32), given)


def mask_or_weights(name: str, given: Any, image_dtype: str, image: Any) -> Any:
    numbers = _numbers(name, given)
    is_mask = numbers.ndim == 2
    # Floats of rank 2 could as well be weights as a mask, and bools of rank 3 as well a mask as weights.
    if numbers.dtype.kind == ("f" if is_mask else "b"):
        raise ValueError(
            f"{name} is {numbers.dtype} of rank {numbers.ndim}, "
            "expected a bool or integer mask of rank 2, or weights of rank 3"
        )
    dtype = "bool" if is_mask else image_dtype
    converted = _cast(numbers, dtype)
    after = _numbers(name, converted)
    lost = np.isinf(after) != np.isinf(numbers) if after.dtype.kind == "f" else after != numbers
    if lost.any():
        hint = f"; pass {name} != 0" if is_mask else ""
        raise ValueError(f"{name} has the value {numbers[lost][0]}, which {dtype} cannot hold{hint}")
    return converted if is_mask else _beside(image, converted, given)


def pixels(name: str, given: Any, pixel_format: str | None) -> Any:
    """A Pillow image's array. In other modes, that would pass palette indices or CMYK off as colours."""
    pillow = sys.modules.get("PIL.Image")
    if pillow is None or not isinstance(given, pillow.Image):
        return given
    own_format = {"L": "gray", "RGB": "rgb", "RGBA": "rgba"}.get(given.mode)
    if own_format is None:
        raise ValueError(
            f'{name} is a Pillow image in mode {given.mode}, expected L, RGB or RGBA; pass {name}.convert("RGB")'
        )
    if pixel_format not in (None, own_format):
        raise ValueError(
            f"format is {pixel_format}, but {name} is a Pillow image in mode {given.mode}; leave format out, "
            'and pass out_format="bgr" for a model that takes BGR'
        )
    return np.asarray(given)


def boxes(name: str, given: Any) -> NDArray[np.int32]:
    expected = "expected left, top, right, bottom, or a list of such boxes"
    try:
        numbers = _numbers(name, _listed(given))
    except ValueError as error:
        raise ValueError(f"{name} has entries of different lengths, {expected}") from error
    if numbers.dtype == bool:
        raise TypeError(f"{name} is bool, expected numbers")
    if numbers.shape not in ((0,), (4,)) and numbers.shape[1:] != (4,):
        raise ValueError(f"{name} has shape {numbers.shape}, {expected}")
    corners: NDArray[np.int32] = _cast(numbers, "int32")
    lost = numbers[corners != numbers]
    if lost.size:
        hint = "; round them first" if abs(float(lost[0])) < 2**31 else " below 2^31"
        raise ValueError(f"{name} has the value {lost[0]!s}, expected whole pixels{hint}")
    return corners.reshape(-1, 4)


def _listed(given: Any) -> Any:
    """Lists in place of the arrays in a list, which NumPy cannot read from a GPU."""
    if not isinstance(given, (list, tuple)):
        return given
    return [each.tolist() if hasattr(each, "tolist") else _listed(each) for each in given]


def _is_on_gpu(array: Any) -> bool:
    return bool(getattr(array, "is_cuda", False))


def _beside(image: Any, converted: Any, given: Any) -> Any:
    """A list goes to the image's device. An array stays on its own, where a mix is refused."""
    owner = given if hasattr(given, "__dlpack__") else image
    if not _is_on_gpu(owner):
        return converted
    import torch

    return torch.as_tensor(converted, device=owner.device)


def _numbers(name: str, given: Any) -> NDArray[Any]:
    if _is_on_gpu(given):
        given = given.cpu()
    if str(getattr(given, "dtype", "")) == "torch.bfloat16":
        given = given.float()
    numbers = np.asarray(given)
    if numbers.dtype.kind not in "biuf":
        raise TypeError(f"{name} is a {type(given).__name__} of {numbers.dtype}, expected real numbers")
    return numbers


def _cast(numbers: NDArray[Any], dtype: str) -> Any:
    if dtype == "bfloat16":
        import torch  # NumPy has no such type.

        return torch.from_numpy(numbers.astype(np.float64)).bfloat16()
    with np.errstate(over="ignore", invalid="ignore"):
        return numbers.astype(dtype)
