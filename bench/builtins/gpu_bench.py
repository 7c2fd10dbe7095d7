"""k-means on the GPU beside one read of its data, and beside one plain copy of it."""

import ctypes
import os
from ctypes import byref, c_float, c_size_t, c_void_p
from pathlib import Path

import heddle_c
import numpy as np
from distributions import DISTRIBUTIONS, NODATA, Values, generate
from timing import check, median_seconds, report, wants

COUNT = 2**28
HOST_TO_DEVICE = 1


def toolkit_library(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64", name)))


def time_kmeans(work: str, values: Values) -> None:
    queue = heddle_c.Queue("gpu")
    expected_labels = np.ones(COUNT, dtype=np.uint8)
    expected = heddle_c.kmeans(heddle_c.Queue("cpu"), values, 5, expected_labels, NODATA)
    labels = np.ones(COUNT, dtype=np.uint8)
    device_values = heddle_c.Buffer(queue, values)
    device_labels = heddle_c.Buffer(queue, labels)

    cublas = toolkit_library("libcublas.so")
    handle = c_void_p()
    check(cublas.cublasCreate_v2(byref(handle)) == 0, "cublasCreate")
    address = c_void_p(device_values.address)
    half = heddle_c.Buffer(queue, values[: COUNT // 2]), heddle_c.Buffer(queue, values[COUNT // 2 :])
    ours, *reads = median_seconds(
        lambda: check(heddle_c.kmeans(queue, device_values, 5, device_labels, NODATA) == expected, work),
        lambda: check(cublas.cublasSasum_v2(handle, COUNT, address, 1, byref(c_float())) == 0, "cublasSasum"),
        lambda: heddle_c.dot(queue, *half),
        samples=21,
    )
    device_labels.download(labels)
    check(np.array_equal(labels, expected_labels), work)
    report(f"{work}, on the device", ours, "one read", min(reads), time_ratio=8)

    labels.fill(1)
    cudart = toolkit_library("libcudart.so")
    source = c_void_p(values.ctypes.data)
    ours, theirs = median_seconds(
        lambda: check(heddle_c.kmeans(queue, values, 5, labels, NODATA) == expected, work),
        lambda: check(cudart.cudaMemcpy(address, source, c_size_t(values.nbytes), HOST_TO_DEVICE) == 0, "cudaMemcpy"),
        samples=5,
    )
    check(np.array_equal(labels, expected_labels), work)
    report(f"{work}, from the host", ours, "cudaMemcpy", theirs, speedup=1)


def main() -> None:
    for name in DISTRIBUTIONS:
        if wants(work := f"GPU k-means, 2^28 {name}"):
            if not heddle_c.has_gpu():
                print("Left out the GPU rows: there is no usable GPU.")
                return
            time_kmeans(work, generate(name, COUNT, nodata_share=0.1))


if __name__ == "__main__":
    main()
