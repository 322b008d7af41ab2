"""The device under test: the GPU, or in a rehearsal the CPU, on which the OpenCL build runs its kernels."""

import torch

import halops

from ..bench.call import Array

IS_REHEARSAL = halops.get_target() == "opencl"
DEVICE = torch.device("cpu" if IS_REHEARSAL else "cuda")


def to_device(array: Array) -> torch.Tensor:
    return torch.from_numpy(array.copy()).to(DEVICE)


def wait() -> None:
    if not IS_REHEARSAL:
        torch.cuda.synchronize()


def name() -> str:
    return "PoCL, as a rehearsal" if IS_REHEARSAL else str(torch.cuda.get_device_name())
