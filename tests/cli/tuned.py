"""A kernel to tune, for the tests of tuning and of plans."""

import json
from pathlib import Path

import numpy as np
from support import saved, written

SOURCE = """
#ifndef WAY
#define WAY 1
#endif
#if WAY == 3
#error the third way leads nowhere
#endif
__global__ void add(const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += x[i] * (WAY == 4 ? 1.01f : 1.0f);
}
"""


def make_files(count=1000):
    written("add.cu", SOURCE)
    saved(np.arange(count), "f4", "x.npy")
    saved(np.ones(count), "f4", "y.npy")


def add(*options, count=1000, device="cpu"):
    return ["run", "add.cu", "add", "in:x.npy", "inout:y.npy", count, "--cover", count, "--device", device, *options]


def is_one_launch():
    y = np.load("y.npy")
    return np.array_equal(y, 1 + np.arange(len(y)))


def plan_in(path="plan.json"):
    return json.loads(Path(path).read_bytes())


def names_in(path="plan.json"):
    return [choice["name"] for choice in plan_in(path)["choices"]]
