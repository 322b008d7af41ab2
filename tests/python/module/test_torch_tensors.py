"""Arrays in and out, with torch."""

import timeit

import numpy as np
import pytest
import torch
from torch.nn import functional

import halops

IMAGE = torch.rand(2, 3, 12, 10, generator=torch.Generator().manual_seed(0))
PADS = {"pads": [1, 2, 3, 0], "axes": [2, 3]}


def torch_pad(x, value=0):
    return functional.pad(x, [2, 0, 1, 3], value=value)


def assert_same(ours, expected):
    assert type(ours) is torch.Tensor
    torch.testing.assert_close(ours, expected, rtol=0, atol=0)


@pytest.mark.parametrize(
    "dtype", [torch.bool, torch.uint8, torch.int64, torch.float16, torch.bfloat16, torch.float32]
)
def test_every_type_comes_back_as_itself(dtype):
    x = (IMAGE * 100).int().to(dtype)
    assert_same(halops.pad(x, **PADS), torch_pad(x))


@pytest.mark.parametrize(
    "view",
    [IMAGE[1:, 1:, 2:-1, ::3], IMAGE.permute(2, 0, 3, 1), IMAGE[:1, :, :1].expand(IMAGE.shape), IMAGE[:0]],
    ids=["cropped", "permuted", "expanded", "empty"],
)
def test_views(view):
    assert_same(halops.pad(view, **PADS), torch_pad(view))


def test_channels_last_stays_so():
    result = halops.pad(IMAGE.contiguous(memory_format=torch.channels_last), **PADS)
    assert result.is_contiguous(memory_format=torch.channels_last)
    assert_same(result, torch_pad(IMAGE))


@pytest.mark.parametrize("x", [IMAGE, IMAGE.numpy()], ids=["torch", "numpy"])
def test_out_is_filled_in_place(x):
    canvas = torch.zeros(2, 3, 16, 24)
    out = canvas[..., ::2]
    assert halops.pad(x, out=out, **PADS) is out
    assert_same(canvas[..., ::2], torch_pad(IMAGE))


def test_other_operands_may_be_tensors_of_other_types():
    x, weights = IMAGE.bfloat16(), torch.full((1, 1, 3), 0.25)
    assert_same(halops.dilation2d(x, weights), x + 0.25)
    grid = IMAGE[:, :2].permute(0, 2, 3, 1).bfloat16()
    assert_same(halops.grid_sample(IMAGE, grid), halops.grid_sample(IMAGE, grid.float()))
    assert_same(halops.affine_grid(torch.eye(2, 3).double()[None], sizes=[1, 1]), torch.zeros(1, 1, 1, 2))
    assert_same(halops.pad(IMAGE, value=torch.tensor(4), **PADS), torch_pad(IMAGE, 4))
    assert halops.resize(x, sizes=torch.Size([2, 2]), out_dtype=torch.float32).dtype == torch.float32
    assert halops.resize(x, sizes=torch.tensor([2, 5])).shape == (2, 3, 2, 5)


def test_a_gradient_is_refused_wherever_it_comes_in():
    def learned(*shape):
        return torch.nn.Parameter(torch.zeros(shape))

    for name, call in {
        "x": lambda: halops.pad(learned(2, 3, 4, 4), **PADS),
        "out": lambda: halops.pad(IMAGE, out=learned(2, 3, 16, 12), **PADS),
        "value": lambda: halops.pad(IMAGE, value=learned(1), **PADS),
        "grid": lambda: halops.grid_sample(IMAGE, learned(2, 4, 4, 2)),
        "theta": lambda: halops.affine_grid(learned(1, 2, 3).double(), sizes=[2, 2]),
        "filter": lambda: halops.dilation2d(IMAGE.numpy(), learned(2, 2, 3)),
    }.items():
        with pytest.raises(ValueError, match=f"^{name} requires a gradient"):
            call()


@pytest.mark.parametrize(
    "x",
    [
        IMAGE.to("meta"),
        IMAGE.to_sparse(),
        IMAGE.cfloat(),
        IMAGE.cfloat().conj().imag,
        IMAGE.to(torch.float8_e5m2),
    ],
    ids=["another device", "sparse", "complex", "lazily negated", "float8"],
)
def test_what_is_not_plain_memory_is_refused(x):
    with pytest.raises(ValueError, match="^x "):
        halops.pad(x, **PADS)


def test_a_call_without_pixels_takes_under_5_microseconds():
    x = torch.from_numpy(np.zeros((0, 3, 8, 8), np.float32))
    seconds = timeit.repeat(lambda: halops.resize(x, sizes=[4, 4], mode="cubic"), number=100, repeat=300)
    assert min(seconds) / 100 < 5e-6


def test_autograd_notices_that_out_was_overwritten():
    weights, out = torch.ones(2, 3, 4, 4, requires_grad=True), torch.ones(2, 3, 4, 4)
    loss = (weights * out).sum()
    halops.resize(IMAGE, sizes=[4, 4], out=out)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()


def test_out_works_in_inference_mode():
    with torch.inference_mode():
        out = halops.resize(IMAGE, sizes=[4, 4], out=torch.empty(2, 3, 4, 4))
    assert torch.equal(out, halops.resize(IMAGE, sizes=[4, 4]))


def test_a_forward_mode_tangent_is_refused():
    forward = torch.autograd.forward_ad
    with forward.dual_level(), pytest.raises(ValueError, match="gradient"):
        halops.resize(forward.make_dual(IMAGE, IMAGE), sizes=[4, 4])


def test_preprocess_takes_tensors_for_frames_boxes_and_statistics():
    frame = (IMAGE[0] * 255).byte().permute(1, 2, 0)
    boxes, mean = torch.tensor([[1.0, 2, 7, 6], [0, 0, 3, 3]]), torch.tensor([0.25, 0.5, 0.75])
    expected = halops.preprocess(frame.numpy(), sizes=[4, 6], boxes=boxes.tolist(), mean=mean.tolist(), std=2)
    for given in boxes, boxes.long(), boxes.bfloat16(), list(boxes), [list(box) for box in boxes]:
        ours = halops.preprocess([frame], sizes=[4, 6], boxes=given, mean=mean, std=torch.tensor(2))
        assert_same(ours, torch.from_numpy(expected))
    assert halops.preprocess(frame, sizes=[4, 6], boxes=boxes[:0]).shape == (0, 3, 4, 6)
    assert halops.preprocess_shape([frame.shape, frame.shape], sizes=[4, 6]) == (2, 3, 4, 6)
    with pytest.raises(ValueError, match=r"boxes.detach\(\)"):
        halops.preprocess(frame, sizes=[4, 6], boxes=boxes.requires_grad_())
