"""The optimum against Ckmeans.1d.dp, on the benchmarks' values."""

import functools

import ckwrap
import numpy as np
import pytest
from distributions import DISTRIBUTIONS, generate
from support import report, saved


@functools.cache
def peer_inertia(name, k):
    return ckwrap.ckmeans(generate(name, 10**6).astype(np.float64), k).withinss.sum()


@pytest.mark.parametrize("k", [2, 5, 64])
@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_the_inertia_is_the_peers(name, k, device):
    result = report("kmeans", saved(generate(name, 10**6)), "-k", k, "--device", device)
    assert result["inertia"] == pytest.approx(peer_inertia(name, k), rel=1e-9)
