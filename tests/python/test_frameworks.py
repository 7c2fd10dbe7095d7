"""PyTorch's and CuPy's arrays, which a machine with a GPU is expected to have."""

import contextlib
import importlib

import dask.array as da
import heddle
import numpy as np
import pytest
from support import OnlyDLPack, OnlyInterface, blobs, facts, refused

pytestmark = pytest.mark.gpu

SOURCE = """
__global__ void slow_add(const float* x, float* y, int n, long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += x[i];
}
"""
SLOW = 40_000_000


class Torch:
    def __init__(self):
        self.torch = importlib.import_module("torch")
        self.from_dlpack = self.torch.from_dlpack

    def array(self, host):
        return self.torch.tensor(np.asarray(host), device="cuda")

    def from_interface(self, array):
        return self.torch.as_tensor(array, device="cuda")

    def new_stream(self):
        return self.torch.cuda.stream(self.torch.cuda.Stream())

    def dawdle(self):
        self.torch.cuda._sleep(SLOW)


class CuPy:
    def __init__(self):
        self.cupy = importlib.import_module("cupy")
        self.array = self.from_interface = self.cupy.asarray
        self.from_dlpack = self.cupy.from_dlpack
        self.slow_add = self.cupy.RawKernel('extern "C" ' + SOURCE, "slow_add")

    def new_stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)

    def dawdle(self):
        self.slow_add((1,), (1,), (0, 0, np.int32(0), np.int64(SLOW)))


@pytest.fixture(params=[Torch, CuPy])
def library(request):
    return request.param()


@pytest.fixture
def slow_add():
    return heddle.compile(SOURCE, "gpu").kernel("slow_add")


@pytest.mark.parametrize("dress", [lambda it: it, OnlyDLPack], ids=["itself", "dlpack"])
@pytest.mark.parametrize("has_queue", [False, True])
@pytest.mark.parametrize("has_stream", [False, True])
def test_a_launch_keeps_the_order_of_the_current_stream(library, slow_add, has_stream, has_queue, dress):
    queue = heddle.Device("gpu").create_queue(8) if has_queue else None
    with library.new_stream() if has_stream else contextlib.nullcontext():
        # The first round compiles and allocates, which waits.
        for _ in range(2):
            x, y = library.array(np.float32([1])), library.array(np.float32([0]))
            library.dawdle()
            x *= 3
            slow_add.launch(dress(x), dress(y), 1, SLOW, cover=1, queue=queue)
            x *= 100
            y *= 2
            assert y.tolist() == [6]


def test_arrays_of_both_libraries_and_a_buffer_mix(slow_add):
    torch, cupy = Torch(), CuPy()
    with torch.new_stream(), cupy.new_stream():
        for _ in range(2):
            x, y = torch.array(np.float32([1])), cupy.array(np.float32([1]))
            z = heddle.Device("gpu").upload(np.float32([0]))
            torch.dawdle()
            x *= 3
            slow_add.launch(x, y, 1, SLOW, cover=1)
            y *= 2
            slow_add.launch(y, z, 1, SLOW, cover=1)
            assert z.download()[0] == 8


@pytest.mark.parametrize("has_stream", [False, True])
def test_a_buffer_goes_out_with_no_copy_and_in_order(library, slow_add, has_stream):
    gpu = heddle.Device("gpu")
    for take in library.from_dlpack, library.from_interface:
        x, y = gpu.upload(np.float32([3, 3])), gpu.upload(np.float32([[1], [2]]))
        slow_add.launch(x, y, 2, SLOW, cover=2)
        with library.new_stream() if has_stream else contextlib.nullcontext():
            theirs = take(y)
            assert heddle.as_buffer(theirs).address == y.address
            y.close()
            gpu.upload(np.float32([9, 9]))
            assert theirs.tolist() == [[4], [5]]


def test_wrong_arrays_are_refused(library, slow_add):
    good = library.array(np.ones((2, 2), "f4"))
    for wrong, words in (good.T, "contiguous"), (good[:, 0], "contiguous"), (library.array(np.ones(4)), "float64"):
        with refused(words):
            slow_add.launch(wrong, good, 2, 0, cover=2)
    slow_add.launch(good, good, 4, 0, cover=4)
    with refused("contiguous"):
        slow_add.launch(good.T, good, 4, 0, cover=4)
    with refused("cpu", "gpu:0"):
        heddle.compile("__global__ void f(float*) {}", "cpu").kernel("f").launch(good, cover=1)


def test_built_ins_answer_in_the_same_library(library):
    host, weights = blobs(), np.arange(3000.0)
    expected = heddle.KMeans(4, device="cpu").fit(host, sample_weight=weights)
    with library.new_stream():
        rows = library.array(host / 2)
        library.dawdle()
        rows *= 2
        model = heddle.KMeans(4).fit(rows, sample_weight=library.array(weights))
        assert facts(model.clusters_) == facts(expected.clusters_)
        assert type(model.labels_) is type(model.transform(rows)) is type(rows)
        assert model.predict(rows).tolist() == model.labels_.tolist() == expected.labels_.tolist()
        assert np.allclose(model.transform(rows).tolist(), expected.transform(host))
        assert model.score(rows, sample_weight=weights) == pytest.approx(-expected.inertia_)
        assert heddle.dot(rows[1:, 0], rows[1:, 1]) == heddle.dot(host[1:, 0], host[1:, 1])
        assert heddle.dot(rows[1:], rows[1:]) == heddle.dot(host[1:], host[1:])
        assert model.predict(OnlyInterface(rows)).download().tolist() == expected.labels_.tolist()


def test_dask_chunks_on_the_gpu():
    cupy = CuPy().cupy
    model = heddle.KMeans(4).fit(da.from_array(blobs(), (700, 3)).map_blocks(cupy.asarray))
    expected = heddle.KMeans(4, device="cpu").fit(blobs())
    assert facts(model.clusters_) == facts(expected.clusters_)
    assert model.labels_.compute().tolist() == expected.labels_.tolist()


def test_tensors_on_the_host_and_with_gradients(slow_add):
    torch = Torch().torch
    x, y = torch.ones(1, requires_grad=True), torch.ones(1)
    for place in "cpu", "cuda":
        slow_add.launch(x.to(place), y, 1, 0, cover=1)
        with refused("read-only"):
            slow_add.launch(y, x.to(place), 1, 0, cover=1)
    assert y.item() == 3
    assert heddle.kmeans(torch.tensor([1, 2, 9], dtype=torch.bfloat16), 2).labels.tolist() == [0, 0, 1]


def test_a_partition_runs_pytorchs_work():
    torch, cupy = Torch().torch, CuPy().cupy
    source = """extern "C" __global__ void mark(int* seen) {
        unsigned sm;
        asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
        seen[sm] = 1;
    }"""
    queue = heddle.Device("gpu").split([16, 0])[0].create_queue()
    with torch.cuda.stream(queue.torch_stream()):
        ones = torch.ones(512, 512, device="cuda")
        assert heddle.sum(ones @ ones) == 512**3
        assert heddle.last_placement().units == queue.units
        seen = torch.zeros(1024, dtype=torch.int32, device="cuda")
        with cupy.cuda.ExternalStream(torch.cuda.current_stream().cuda_stream):
            cupy.RawKernel(source, "mark")((100_000,), (256,), (seen.data_ptr(),))
        assert seen.sum().item() == queue.units
