"""The values that k-means is timed and checked on."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float32]
NODATA = -9999.0


def _normal(random: np.random.Generator, count: int) -> Values:
    return random.standard_normal(count, dtype=np.float32)


DISTRIBUTIONS: dict[str, Callable[[np.random.Generator, int], Values]] = {
    "smooth": lambda random, count: 8 + 2 * _normal(random, count),
    "skewed": lambda random, count: np.exp(_normal(random, count)),
    "heavy-tailed": lambda random, count: np.tan(np.pi * (random.random(count) - 0.5)).astype(np.float32),
}


def generate(name: str, count: int, nodata_share: float = 0) -> Values:
    """Normal, log-normal or Cauchy values in random order, with no-data scattered among them."""
    random = np.random.default_rng(1)
    values = DISTRIBUTIONS[name](random, count)
    np.putmask(values, random.random(count, dtype=np.float32) < nodata_share, NODATA)
    return values
