"""Makes a workload's inputs, the same on every run."""

import numpy as np

from .call import Array, Call
from .workloads import Workload


def make_call(workload: Workload) -> Call:
    rng = np.random.default_rng(0)
    batch, attrs = workload.shape[0], workload.attrs
    inputs = [] if workload.op == "affine_grid" else [_viewed(_noise(rng, workload), workload.view)]
    if workload.op.startswith("affine"):
        inputs.append(_theta(rng, batch, len(attrs["sizes"])))
        if attrs.get("grid_units") == "pixels":
            _turn_about_centres(inputs[-1], workload)
    if workload.boxes:
        attrs = attrs | {"boxes": _boxes(rng, workload.boxes, workload.frame)}
    if workload.grid:
        inputs.append(_grid(rng, batch, attrs.get("align_corners", False), **workload.grid))
    if workload.filter:
        channels = workload.shape[attrs.get("layout", "NCHW").index("C")]
        inputs.append(_filter(rng, channels, workload.dtype, **workload.filter))
    return Call(workload.op, tuple(inputs), attrs)


def _noise(rng: np.random.Generator, workload: Workload) -> Array:
    if np.dtype(workload.dtype).kind == "f":
        return rng.random(workload.shape).astype(workload.dtype)
    limits = np.iinfo(workload.dtype)
    # With room for a filter's overshoot, a peer counts whether or not it clips between its passes.
    margin = 2**limits.bits // 4 if workload.op in ("resize", "preprocess") else 0
    noise = rng.integers(limits.min + margin, limits.max - margin, workload.shape, endpoint=True)
    return noise.astype(workload.dtype)


def _viewed(image: Array, view: str | None) -> Array:
    if view == "crop":
        return np.pad(image, [(0, 0), (500, 500), (500, 500), (0, 0)])[:, 500:-500, 500:-500]
    if view == "rgb-of-rgba":
        return np.pad(image, [(0, 0)] * 3 + [(0, 1)])[..., :-1]
    return np.flip(image, 2 if view == "mirrored" else 3) if view else image


def _boxes(rng: np.random.Generator, count: int, frame: list[int]) -> list[list[int]]:
    """Each side is from a 25th to a half of the frame's shorter one."""
    sides = rng.integers(min(frame) // 25, min(frame) // 2, (count, 2), endpoint=True).clip(1)
    corners = rng.integers(0, frame[::-1] - sides, endpoint=True)
    return list(np.hstack([corners, corners + sides]).tolist())


def _theta(rng: np.random.Generator, batch: int, rank: int) -> Array:
    angles = rng.uniform(0.2, 0.5, batch)
    cos, sin = np.cos(angles), np.sin(angles)
    theta = np.tile(np.eye(rank, rank + 1, dtype=np.float32), (batch, 1, 1))
    theta[:, :2, :2] = np.transpose([[cos, -sin], [sin, cos]], (2, 0, 1))
    theta[:, 0, -1] = 0.1
    return theta


def _turn_about_centres(theta: Array, workload: Workload) -> None:
    """In pixels, theta would otherwise turn about a corner, and most of the result would be border."""
    extents = workload.shape[1:-1] if workload.attrs.get("layout", "").endswith("C") else workload.shape[2:]
    theta[..., -1] = (extents[::-1] - theta[..., :-1] @ workload.attrs["sizes"][::-1]) / 2


def _grid(rng: np.random.Generator, batch: int, align_corners: bool, kind: str, size: list[int]) -> Array:
    if kind == "scatter":
        return rng.uniform(-1.05, 1.05, (batch, *size, len(size))).astype(np.float32)
    if kind != "flow":
        raise ValueError(f"a grid's kind is {kind!r}, expected 'flow' or 'scatter'")
    axes = [(2 * np.arange(n) + 1 - n) / max(n - align_corners, 1) for n in size]
    identity = np.stack(np.meshgrid(*axes, indexing="ij")[::-1], axis=-1)
    flow = identity + 0.04 * np.sin(5 * np.roll(identity, -1, axis=-1) + 3 * identity)
    return np.repeat(flow[np.newaxis].astype(np.float32), batch, axis=0)


def _filter(rng: np.random.Generator, channels: int, dtype: str, kind: str, size: list[int]) -> Array:
    if kind == "weights":
        return rng.uniform(0, 1 if np.dtype(dtype).kind == "f" else 16, (*size, channels)).astype(dtype)
    if kind == "box":
        return np.ones(size, bool)
    if kind == "cross":
        cross = np.zeros(size, bool)
        cross[size[0] // 2] = cross[:, size[1] // 2] = True
        return cross
    if kind != "disk":
        raise ValueError(f"a filter's kind is {kind!r}, expected 'weights', 'box', 'disk' or 'cross'")
    y, x = ((2 * np.arange(n) + 1 - n) / n for n in size)
    return np.less_equal(np.add.outer(y * y, x * x), 1)
