"""The module's handling of CUDA tensors, with a stand-in for torch.

It needs the OpenCL build, whose device reads the host's memory, and a process that has not imported torch.
"""

import ctypes
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import halops

pytestmark = pytest.mark.skipif(halops.get_target() != "opencl", reason="needs the OpenCL build")

DLPACK_CUDA = 2
asked_for_streams = []


class Tensor:
    is_cuda, is_cpu, requires_grad = True, False, False

    def __init__(self, array, device=1):
        self.array, self.device, self.dtype = np.asarray(array), device, np.asarray(array).dtype

    def __dlpack__(self):
        capsule = self.array.__dlpack__()
        pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = pointer_in(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        device = (ctypes.c_int32 * 2).from_address(tensor + ctypes.sizeof(ctypes.c_void_p))
        device[:] = DLPACK_CUDA, self.device
        return capsule

    def is_neg(self):
        return False

    def data_ptr(self):
        return self.array.ctypes.data

    def float(self):
        return Tensor(self.array.astype(np.float32), self.device)

    def cpu(self):
        return self.array

    def new_empty_strided(self, shape, strides, *, dtype):
        memory = np.empty(np.prod(shape), dtype)
        return Tensor(
            np.ndarray(shape, dtype, memory, 0, [s * memory.itemsize for s in strides]), self.device
        )


def current_stream(device):
    asked_for_streams.append(device)
    return SimpleNamespace(cuda_stream=0x1000)


@pytest.fixture(autouse=True)
def torch(monkeypatch):
    members = {
        "torch": {
            "Tensor": Tensor,
            "cuda": SimpleNamespace(current_stream=current_stream),
            "as_tensor": lambda array, device: Tensor(array, device),
            "is_grad_enabled": lambda: True,
            "float32": np.float32,
            "uint8": np.uint8,
        },
        "torch._C": {"_is_tracing": lambda: False},
        "torch.utils.dlpack": {"to_dlpack": Tensor.__dlpack__, "from_dlpack": None},
        "torch.autograd.graph": {"increment_version": lambda tensor: None},
        "torch.autograd.forward_ad": {"unpack_dual": lambda tensor: (tensor, None)},
    }
    for name, fields in members.items():
        monkeypatch.setitem(sys.modules, name, SimpleNamespace(**fields))
    asked_for_streams.clear()


IMAGE = np.arange(2 * 3 * 4 * 5, dtype=np.uint8).reshape(2, 4, 5, 3).transpose(0, 3, 1, 2)


def test_the_result_is_on_the_device_in_the_inputs_memory_order():
    result = halops.resize(Tensor(IMAGE), sizes=[8, 10], mode="nearest", out_dtype="float32")
    assert (result.device, result.dtype, result.array.strides[1]) == (1, np.float32, 4)
    np.testing.assert_array_equal(result.array, IMAGE.repeat(2, 2).repeat(2, 3))
    assert asked_for_streams == [1]


def test_pad_leaves_its_value_on_the_device():
    out = Tensor(np.zeros(3, np.uint8))
    assert halops.pad(Tensor(np.uint8([7])), pads=[1, 1], value=Tensor(np.uint8(9)), out=out) is out
    assert out.array.tolist() == [9, 7, 9]


@pytest.mark.parametrize("theta", [[[[1, 0, 0], [0, 1, 0]]], Tensor(np.eye(2, 3)[None])])
def test_a_list_or_another_type_is_converted_onto_the_device(theta):
    np.testing.assert_array_equal(halops.affine_sample(Tensor(IMAGE), theta, sizes=[4, 5]).array, IMAGE)


@pytest.mark.parametrize("mask", [[[1, 1]], np.ones((1, 2), bool), Tensor(np.ones((1, 2), bool))])
def test_a_mask_may_be_on_either_side(mask):
    np.testing.assert_array_equal(halops.dilation2d(Tensor(IMAGE), mask).array, IMAGE[..., 1:])


@pytest.mark.parametrize(
    "theta", [np.eye(2, 3)[None], np.eye(2, 3, dtype=np.float32)[None], Tensor(np.eye(2, 3)[None], device=0)]
)
def test_mixed_devices_are_refused(theta):
    with pytest.raises(ValueError, match="theta is on .*, expected CUDA device 1"):
        halops.affine_sample(Tensor(IMAGE), theta, sizes=[4, 5])


def test_preprocess_takes_frames_on_one_device_and_boxes_from_it():
    frames, boxes = IMAGE.transpose(0, 2, 3, 1), Tensor([[0, 0, 3, 2], [2, 1, 5, 3]])
    result = halops.preprocess([*map(Tensor, frames)], sizes=[2, 3], boxes=boxes, out_dtype="uint8")
    assert (result.device, asked_for_streams) == (1, [1])
    np.testing.assert_array_equal(result.array, [IMAGE[0, :, :2, :3], IMAGE[1, :, 1:3, 2:]])
    with pytest.raises(ValueError, match="is on CUDA device 1, expected the CPU, as a frame is"):
        halops.preprocess([Tensor(frames[0]), frames[1]], sizes=[2, 3])
