import pytest
from draws import REAL_SIZES, Draw

import halops

NEED_HEAVY_PEERS = {
    "test_torch_tensors.py",
    "test_pytorch.py",
    "test_tensorflow.py",
    "test_torchvision.py",
    "test_tvm.py",
}


def pytest_addoption(parser):
    parser.addoption("--heavy", action="store_true", help="also run what needs PyTorch, TensorFlow or TVM")
    parser.addoption("--seed", type=int, default=0, help="of the random calls [0]")
    parser.addoption("--draws", type=int, default=40, help="small random calls for each test [40]")


def pytest_ignore_collect(collection_path, config):
    return True if collection_path.name in NEED_HEAVY_PEERS and not config.getoption("heavy") else None


def pytest_generate_tests(metafunc):
    if "draw" in metafunc.fixturenames:
        count = metafunc.config.getoption("draws")
        names = [f"small-{index}" for index in range(count)]
        names += [f"{size}-{index}" for size in REAL_SIZES for index in range(max(1, count // 40))]
        metafunc.parametrize("draw", names, indirect=True)


@pytest.fixture
def draw(request):
    """Seeded by the test's name, so that a failure repeats when it is run alone."""
    seed = f"{request.config.getoption('seed')} {request.path.name} {request.node.name}"
    print("seed:", seed)
    return Draw(seed, real_size=REAL_SIZES.get(request.param.rpartition("-")[0]))


@pytest.fixture(autouse=True)
def default_settings():
    yield
    halops.set_target("auto")
    halops.set_num_threads(0)
