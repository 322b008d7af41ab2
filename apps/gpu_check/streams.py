"""Checks that calls join torch's current stream, wait for nothing, and can be recorded in a graph."""

import torch

import halops

from .device import DEVICE, IS_REHEARSAL

# Of a GPU's clock: about half a second.
DELAY_CYCLES = 1_000_000_000


def chain(x: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    return halops.pad(halops.resize(x, sizes=[300, 200]), pads=[0, 0, 1, 1, 0, 0, 1, 1], value=value)


def require(holds: bool, claim: str) -> None:
    if not holds:
        raise SystemExit(f"it is not so that {claim}")
    print(f"ok: {claim}")


def main() -> None:
    x, value = torch.zeros(2, 3, 100, 100, device=DEVICE), torch.zeros((), device=DEVICE)

    def refill(number: float) -> None:
        x.fill_(number)
        value.fill_(number)

    def is_all(result: torch.Tensor, number: float) -> bool:
        return bool((result - number).abs().max() < 1e-4)

    refill(1)
    require(is_all(chain(x, value), 1), "calls run on the default stream")
    if IS_REHEARSAL:
        print("skipped: other streams and graphs, which only CUDA has")
        return

    with torch.cuda.stream(stream := torch.cuda.Stream()):
        chain(x, value)  # So that torch has memory for this stream.
        torch.cuda._sleep(DELAY_CYCLES)
        refill(2)
        result = chain(x, value)
        require(not stream.query(), "calls return while earlier work runs")
        require(is_all(result, 2), "calls follow earlier work on another stream")

    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        result = chain(x, value)
    refill(3)
    graph.replay()
    require(is_all(result, 3), "calls replay in a graph")


if __name__ == "__main__":
    main()
