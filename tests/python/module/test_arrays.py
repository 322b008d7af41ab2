"""Arrays in and out, with NumPy."""

import gc
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import halops

IMAGE = np.random.default_rng(0).random((2, 3, 12, 10), np.float32)
PADS = [0, 0, 1, 2, 0, 0, 3, 0]


def numpy_pad(x):
    return np.pad(x, np.reshape(PADS, (2, -1)).T, "edge")


def our_pad(x, **keywords):
    return halops.pad(x, pads=PADS, mode="edge", **keywords)


class Foreign:
    """An array of some other library."""

    def __dlpack__(self, **options):
        return IMAGE.__dlpack__(**options)

    def __dlpack_device__(self):
        return IMAGE.__dlpack_device__()


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"])
def test_every_type_comes_back_as_itself(dtype):
    x = (IMAGE * 100).astype(int).astype(dtype)
    result = our_pad(x)
    assert type(result) is np.ndarray and result.flags.writeable and result.flags.c_contiguous
    assert_array_equal(result, numpy_pad(x), strict=True)


@pytest.mark.parametrize(
    "view",
    [
        IMAGE[:, 1:, 2:-1, ::3],
        IMAGE[::-1, :, ::-1, ::-1],
        IMAGE.transpose(2, 0, 3, 1),
        np.broadcast_to(IMAGE[:1, :, :1], IMAGE.shape),
        np.frombuffer(IMAGE.tobytes(), np.float32).reshape(IMAGE.shape),
        np.frombuffer(b"." + IMAGE.tobytes(), np.float32, offset=1).reshape(IMAGE.shape),
        IMAGE[:0],
    ],
    ids=["cropped", "flipped", "permuted", "broadcast", "read-only", "unaligned", "empty"],
)
def test_views(view):
    assert_array_equal(our_pad(view), numpy_pad(view), strict=True)


def test_another_library_gets_numpy():
    assert_array_equal(our_pad(Foreign()), numpy_pad(IMAGE), strict=True)


def test_a_result_has_its_input_s_memory_order():
    channels_last = np.moveaxis(np.ascontiguousarray(np.moveaxis(IMAGE, 1, -1)), -1, 1)
    assert np.moveaxis(our_pad(channels_last), 1, -1).flags.c_contiguous


def test_a_strided_input_is_not_copied():
    x = np.zeros((1000, 2000), np.float32)[::-1, ::2]
    tracemalloc.start()  # It sees NumPy's memory.
    halops.resize(x, sizes=[4, 4])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 100


def test_out_is_filled_and_returned_and_its_surroundings_are_kept():
    canvas = np.full((2, 3, 20, 30), -1, np.float32)
    expected = canvas.copy()
    expected[:, :, 2:18, 3:27:2] = numpy_pad(IMAGE)
    out = canvas[:, :, 2:18, 3:27:2]
    assert our_pad(IMAGE, out=out) is out
    assert_array_equal(canvas, expected)


@pytest.mark.parametrize(
    "out, message",
    [
        (np.zeros((2, 3, 16, 11), np.float32), "output"),
        (np.zeros((2, 3, 16, 12), np.float64), "float64"),
        (np.broadcast_to(np.float32(0), (2, 3, 16, 12)), "out is read-only"),
    ],
)
def test_a_bad_out_is_refused_and_untouched(out, message):
    with pytest.raises(ValueError, match=message):
        our_pad(IMAGE, out=out)
    assert not out.any()


def test_out_may_not_overlap_the_input():
    x = IMAGE.copy()
    with pytest.raises(ValueError, match="overlap"):
        halops.resize(x, sizes=[6, 5], out=x[:, :, :6, :5])


@pytest.mark.parametrize(
    "x, error, message",
    [
        ([[1.0]], TypeError, "x is a list"),
        (None, TypeError, "x is a NoneType"),
        (IMAGE.astype(np.complex128), ValueError, "complex128"),
        (IMAGE.astype(object), ValueError, "object"),
        (np.zeros(IMAGE.shape, "f4,u1")["f0"], ValueError, "whole number of elements"),
        (np.zeros([1] * 9), ValueError, "rank 9"),
    ],
)
def test_what_is_no_tensor_is_refused(x, error, message):
    with pytest.raises(error, match=message):
        our_pad(x)


def test_a_result_too_large_for_memory_is_a_memory_error():
    with pytest.raises(MemoryError):
        halops.resize(IMAGE, sizes=[2**27, 2**27])


def test_a_view_keeps_its_result_alive_and_calls_keep_no_input():
    x = IMAGE.copy()
    references = sys.getrefcount(x)
    row = our_pad(x)[1, 2, 3]
    with pytest.raises(ValueError):
        halops.pad(x)
    gc.collect()
    others = [our_pad(-x) for _ in range(10)]
    assert_array_equal(row, -others[-1][1, 2, 3])
    assert sys.getrefcount(x) == references


def test_results_are_freed():
    def resident_pages():
        with open("/proc/self/statm") as statm:
            return int(statm.read().split()[1])

    before = resident_pages()
    for _ in range(200):
        halops.pad(IMAGE[0, 0], pads=[500] * 4)  # 1000 pages.
    assert resident_pages() - before < 20_000


def test_a_masked_array_is_refused_wherever_it_comes_in():
    def masked(*shape, dtype="f4"):
        return np.ma.masked_all(shape, dtype)

    frame = np.zeros((8, 8, 3), np.uint8)
    for name, call in [
        ("x", lambda: our_pad(masked(2, 3, 4, 4))),
        ("x", lambda: our_pad(masked(2, 3, 4, 4, dtype="c8"))),
        ("x", lambda: halops.pad_shape(masked(2, dtype=int), pads=[1] * 4)),
        ("out", lambda: our_pad(IMAGE, out=masked(2, 3, 16, 12))),
        ("out", lambda: our_pad(IMAGE.astype("c8"), out=masked(2, 3, 16, 12, dtype="c8"))),
        ("value", lambda: halops.pad(IMAGE, pads=PADS, value=np.ma.masked)),
        ("value", lambda: halops.pad(IMAGE.astype("c8"), pads=PADS, value=np.ma.masked)),
        ("scales", lambda: halops.resize(IMAGE, scales=masked(2))),
        ("grid", lambda: halops.grid_sample(IMAGE, masked(2, 4, 4, 2, dtype="f8"))),
        ("theta", lambda: halops.affine_grid([masked(2, 3)], sizes=[2, 2])),
        ("filter", lambda: halops.dilation2d(IMAGE, masked(2, 2, dtype=bool))),
        (r"frames\[1\]", lambda: halops.preprocess([frame, masked(8, 8, 3, dtype="u1")], sizes=[4, 4])),
        ("boxes", lambda: halops.preprocess(frame, sizes=[4, 4], boxes=[masked(4)])),
        ("mean", lambda: halops.preprocess(frame, sizes=[4, 4], mean=[0, np.ma.masked, 0])),
    ]:
        with pytest.raises(ValueError, match=f"^{name} is a masked array"):
            call()


def test_another_subclass_is_its_array():
    assert_array_equal(
        our_pad(IMAGE.view(type("Subclass", (np.ndarray,), {}))), numpy_pad(IMAGE), strict=True
    )


def test_a_result_follows_whatever_changed_since_the_last_call():
    def resized(x, layout, **keywords):
        # A new string each time, which may take the last one's address.
        return halops.resize(x, layout="".join(layout), **{"sizes": [4, 5]} | keywords)

    for _ in range(3):
        assert resized(IMAGE, "NCHW").shape == (2, 3, 4, 5)
        assert resized(IMAGE, "NHWC").shape == (2, 4, 5, 10)
        assert resized(IMAGE[:1], "NHWC").shape == (1, 4, 5, 10)
        assert resized(IMAGE, "NHWC", sizes=[4, 6]).shape == (2, 4, 6, 10)
        assert resized(IMAGE, "NHWC").flags.c_contiguous
        assert resized(np.asfortranarray(IMAGE), "NHWC").flags.f_contiguous
        assert resized(IMAGE.astype(np.uint8), "NHWC").dtype == np.uint8
        assert resized(IMAGE.astype(np.int8), "NHWC").dtype == np.int8
        for width in 5, 6:
            assert halops.grid_sample(IMAGE, np.zeros((2, 4, width, 2), np.float32)).shape == (2, 3, 4, width)


def test_a_result_that_was_made_read_only_can_be_written_again():
    result = our_pad(IMAGE)
    result.flags.writeable = False
    result.flags.writeable = True
    result[...] = 1
    assert result.all()
