"""Random shapes, data and attributes."""

import math
import random

import numpy as np

# An input's extents, and the output's where the test does not draw them.
REAL_SIZES = {
    "4k-frame": ([2160, 3840], None),
    "long-row": ([3, 100_000], None),
    "500-fold": ([2000, 3500], [4, 7]),
}


class Draw:
    def __init__(self, seed, real_size=None):
        self.random = random.Random(seed)
        self.rng = np.random.default_rng(self.random.getrandbits(64))
        self.real_input, self.real_output = real_size or (None, None)

    def shift_real_output(self):
        """Away from a whole ratio, at which every position can be a tie."""
        self.real_output = self.real_output and [m + 1 for m in self.real_output]

    def pick(self, *options):
        return self.random.choice(options)

    def flag(self):
        return self.pick(False, True)

    def integers(self, low, high, count):
        return [self.random.randint(low, high) for _ in range(count)]

    def rank(self, *options):
        return 2 if self.real_input else self.pick(*options)

    def batch(self):
        return 1 if self.real_input else self.pick(1, 1, 2, 3)

    def channels(self):
        return self.pick(1, 3) if self.real_input else self.pick(1, 2, 3, 3, 4, 5, 16, 19)

    def extents(self, rank=2, least=1):
        """From below one vector to several, with small ones as likely as large ones."""
        most = {1: 600, 2: 150, 3: 24}[rank]
        return self.real_input or [
            round(math.exp(self.random.uniform(math.log(least), math.log(most)))) for _ in range(rank)
        ]

    def new_extents(self, extents, least=1):
        if self.real_input:
            return self.real_output or [max(least, round(n * self.random.uniform(0.2, 1.2))) for n in extents]
        if self.random.random() < 0.25:  # Whole ratios have kernels of their own, and ties.
            ratio = self.pick(1 / 3, 1 / 2, 2, 3)
            return [max(least, round(n * ratio)) for n in extents]
        return self.extents(len(extents), least)

    def sizes_or_scales(self, extents, shortcuts):
        """Scales give no axis a ratio in `shortcuts`, at which a peer disregards them."""
        sizes = self.new_extents(extents)
        if self.random.random() < 0.6 or any(m / n in shortcuts for m, n in zip(sizes, extents)):
            return {"sizes": sizes}
        return {"scales": [(m + self.random.uniform(0.1, 0.9)) / n for m, n in zip(sizes, extents)]}

    def roi(self):
        return np.float32(self.rng.uniform([-0.2, -0.2, 0.6, 0.6], [0.4, 0.4, 1.2, 1.2])).tolist()

    def sampling(self):
        return {"padding_mode": self.pick("zeros", "border", "reflection"), "align_corners": self.flag()}

    def whole_blocks(self, block):
        return [-(-n // block) * block for n in self.extents()]

    def noise(self, shape, dtype="float32"):
        """Over an integer type's whole range, or from -1 to 1."""
        if np.dtype(dtype).kind == "f":
            return self.rng.uniform(-1, 1, shape).astype(dtype)
        limits = np.iinfo(dtype)
        return self.rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)

    def planar(self, extents, dtype="float32"):
        return self.noise([self.batch(), self.channels(), *extents], dtype)

    def packed(self, extents, dtype="float32"):
        return self.noise([self.batch(), *extents, self.channels()], dtype)

    def pixel_grid(self, batch, extents):
        """Positions in and around an image, x first. None is so near a tie that rounding could decide it."""
        shape = [batch, *self.new_extents(extents)]
        whole = [self.rng.integers(-n // 4 - 2, n + n // 4 + 2, shape) for n in reversed(extents)]
        return np.stack(whole, axis=-1) + self.rng.uniform(-0.45, 0.45, [*shape, len(extents)])

    def grid(self, batch, extents, align_corners):
        n = np.array(extents[::-1])
        spans = np.maximum(n - align_corners, 1)
        return ((2 * self.pixel_grid(batch, extents) + 1 - n) / spans).astype(np.float32)

    def theta(self, batch, rank):
        noise = self.rng.uniform(-0.3, 0.3, (batch, rank, rank + 1))
        return (np.eye(rank, rank + 1) + noise).astype(np.float32)

    def pads(self, limits):
        """A (before, after) pair for each axis, each at most that axis's limit and at most 9."""
        return [tuple(self.integers(0, min(limit, 9), 2)) for limit in limits]

    def window(self, extents):
        """The taps, strides and dilations of a window that fits."""
        dilations = self.integers(1, self.pick(1, 3), 2)
        most = 3 if self.real_input else 7
        taps = [self.random.randint(1, min(most, (n - 1) // d + 1)) for n, d in zip(extents, dilations)]
        return taps, self.integers(1, self.pick(1, 3), 2), dilations
