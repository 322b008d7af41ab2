"""Arrays in and out, with torch."""

import io
import timeit

import numpy as np
import pytest
import torch
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn import functional
from torch.utils.flop_counter import FlopCounterMode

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
        "fill": lambda: halops.grid_sample(IMAGE.cfloat(), [[[[0, 0]]]], mode="nearest", fill=learned(1)),
        "boxes": lambda: halops.preprocess(IMAGE[0, 0].byte(), sizes=[2, 2], boxes=[learned(4)]),
    }.items():
        with pytest.raises(ValueError, match=f"^{name} requires a gradient"):
            call()


@pytest.mark.parametrize(
    "x",
    [
        IMAGE.to("meta"),
        IMAGE.to_sparse(),
        IMAGE.cdouble(),
        IMAGE.cfloat().conj().imag,
        IMAGE.cfloat().conj(),
    ],
    ids=["another device", "sparse", "complex128", "lazily negated", "lazily conjugated"],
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


def calls_with(wrap):
    """A call for each way in which a tensor can come in, and that tensor's name."""
    frame, box = (IMAGE[0, 0] * 255).byte(), torch.tensor([1.0, 2, 7, 6])
    grid, theta, half = IMAGE[:, :2].permute(0, 2, 3, 1), IMAGE[:, 0, :2, :3], torch.tensor(0.5)
    return [
        ("x", lambda: halops.resize(wrap(IMAGE), sizes=[4, 4])),
        ("x", lambda: halops.pad(wrap(IMAGE.cfloat()), **PADS)),
        ("out", lambda: halops.pad(IMAGE, out=wrap(torch.zeros(2, 3, 16, 12)), **PADS).detach()),
        ("value", lambda: halops.pad(IMAGE, value=wrap(half), **PADS)),
        ("scales", lambda: halops.resize(IMAGE, scales=wrap(torch.tensor([2.0, 3])))),
        ("grid", lambda: halops.grid_sample(IMAGE, wrap(grid))),
        ("theta", lambda: halops.affine_sample(IMAGE, wrap(theta.double()), sizes=[4, 4])),
        ("theta", lambda: halops.affine_sample(IMAGE, [[[wrap(half), 0, 0], [0, 1, 0]]], sizes=[4, 4])),
        ("filter", lambda: halops.erosion2d(IMAGE, wrap(theta.bfloat16()))),
        ("boxes", lambda: halops.preprocess(frame, sizes=[4, 4], boxes=wrap(box))),
        ("mean", lambda: halops.preprocess(frame, sizes=[4, 4], mean=wrap(half))),
    ]


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_a_parameter_is_its_values_where_gradients_are_off(mode):
    for (name, call), (_, plain) in zip(calls_with(torch.nn.Parameter), calls_with(lambda each: each)):
        with pytest.raises(ValueError, match=f"^{name} requires a gradient"):
            call()
        with mode():
            result = call()
        assert not result.requires_grad
        assert_same(result, plain())


def test_a_tangent_is_refused_under_no_grad_too():
    forward = torch.autograd.forward_ad
    with forward.dual_level(), torch.no_grad(), pytest.raises(ValueError, match="gradient"):
        halops.resize(forward.make_dual(IMAGE, IMAGE), sizes=[4, 4])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "call",
    [
        lambda x: halops.resize(x, sizes=[12, 10]),
        lambda x: halops.pad(x.cfloat(), pads=[0] * 8).real,
        lambda x: torch.from_numpy(halops.resize(x.numpy(), sizes=[12, 10])),
        lambda x: halops.preprocess(x[0, 0].byte(), sizes=[12, 10]),
        lambda x: halops.resize_shape(x.shape, scales=[2, 2])[2],
    ],
    ids=["tensor", "complex", "by NumPy", "preprocess", "query"],
)
def test_a_trace_is_refused(call):
    class Model(torch.nn.Module):
        def forward(self, x):
            return x + call(x)

    with pytest.raises(ValueError, match="torch.jit.trace"):
        torch.jit._trace.trace(Model(), IMAGE)  # Its public name is gone from torch 2.16.
    with pytest.raises(ValueError, match="tracing ONNX export"):
        torch.onnx.export(Model(), (IMAGE,), io.BytesIO(), dynamo=False)
    assert Model()(IMAGE).shape == IMAGE.shape


def test_make_fx_is_refused_and_other_dispatch_modes_are_not():
    with pytest.raises(ValueError, match="as a constant"):
        make_fx(lambda x: x + halops.resize(x, sizes=[12, 10]))(IMAGE)
    with FlopCounterMode(display=False):
        assert_same(halops.pad(IMAGE, **PADS), torch_pad(IMAGE))


FLOAT8 = [
    torch.float8_e4m3fn,
    torch.float8_e4m3fnuz,
    torch.float8_e5m2,
    torch.float8_e5m2fnuz,
    torch.float8_e8m0fnu,
]


@pytest.mark.filterwarnings("ignore:ComplexHalf")
@pytest.mark.parametrize("dtype", [torch.complex64, torch.complex32, *FLOAT8])
def test_other_types_move_and_round_their_constant(dtype):
    wide = torch.complex64 if dtype.is_complex else torch.float32
    x = (IMAGE * (1 + 2j) if dtype.is_complex else IMAGE).to(dtype).transpose(2, 3)
    for value in 0.3, torch.tensor(0.3), np.float32(0.3):
        ours = halops.pad(x, value=value, **PADS)
        assert ours.dtype == dtype
        assert_same(ours.to(wide), torch_pad(x.to(wide), 0.3).to(dtype).to(wide))
    out = torch.empty(2, 12, 5, 6, dtype=dtype)
    assert halops.space_to_depth(x, block_size=2, mode="CRD", out=out) is out and out._version > 0
    assert_same(out.to(wide), torch.pixel_unshuffle(x.to(wide), 2))


@pytest.mark.parametrize(
    "dtype, value",
    [
        (torch.float8_e4m3fn, 1000),
        (torch.float8_e4m3fn, -torch.inf),
        (torch.float8_e5m2, 1e6),
        (torch.float8_e5m2, 1j),
        (torch.float8_e8m0fnu, -1),
        (torch.complex64, 1e39j),
    ],
)
def test_a_constant_that_another_type_cannot_hold_is_refused(dtype, value):
    with pytest.raises(ValueError, match="^value is .* cannot hold"):
        halops.pad(IMAGE.to(dtype), value=value, **PADS)
