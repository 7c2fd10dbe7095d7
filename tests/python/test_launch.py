import array
import copy
import ctypes
import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import heddle
import numpy as np
import pytest
from support import OnlyDLPack, refused

ONE = {"cover": 1, "block": 1}


def test_saxpy_on_host_arrays_and_on_buffers(device, module):
    x, y = np.float32([1, 2, 3]), np.float32([10, 20, 30])
    module.kernel("saxpy").launch(2.0, x, y, len(y), cover=len(y))
    assert y.tolist() == [12, 24, 36]
    there = device.upload(y)
    module.kernel("saxpy").launch(np.float32(2), device.upload(x), there, np.int64(3), grid=1, block=(4, 1))
    assert there.download().tolist() == [14, 28, 42]


def test_numbers_are_converted_or_refused(module):
    out = np.zeros(5)

    def echo(f=0, i=0, u=0, wide=0, flag=False):
        module.kernel("echo").launch(f, i, u, wide, flag, out, **ONE)
        return out.tolist()

    assert echo(0.1, -3.0, 2**32 - 1, 2**63 - 1, np.True_) == [np.float32(0.1), -3, 2**32 - 1, 807, 1]
    assert echo(2**70)[0] == 2.0**70
    wrong = [("f", 1e300), ("f", 10**400), ("i", 1.5), ("i", 2**31), ("u", -1), ("wide", 2**63), ("wide", -(2**63) - 1)]
    for name, value in [*wrong, ("i", "3"), ("i", None), ("f", 1j)]:
        with refused(f"({name})"):
            echo(**{name: value})


@pytest.mark.parametrize(
    ("x", "words"),
    [
        (np.ones(3), "float64"),
        ("text", "a string"),
        (object(), "class object"),
        ([1.0, 2.0, 3.0], "a list"),
        (np.ones((3, 2), "f4")[:, 0], "contiguous"),
        (np.ones((3, 2), "f4").T, "contiguous"),
        (np.ones(3, ">f4"), ">f4"),
        (np.array([1.0, None]), "object"),
        (np.ma.array(np.ones(3, "f4"), mask=[0, 1, 0]), "masked"),
    ],
)
def test_a_wrong_array_is_refused_and_nothing_is_written(module, x, words):
    y = np.float32([1, 2, 3])
    with refused(words):
        module.kernel("saxpy").launch(2, x, y, 3, cover=3)
    assert y.tolist() == [1, 2, 3]


def test_a_read_only_array_is_only_read(module):
    fixed, y = np.frombuffer(np.float32([1]).tobytes(), "f4"), np.float32([1])
    module.kernel("saxpy").launch(2, fixed, y, 1, **ONE)
    assert y[0] == 3
    with refused("(y)", "read-only"):
        module.kernel("saxpy").launch(2, y, fixed, 1, **ONE)


@pytest.mark.parametrize("dress", [OnlyDLPack, memoryview, np.ma.array, lambda it: it.reshape(1, 1)])
def test_other_host_arrays_are_written_in_place(module, dress):
    y = np.float32([1])
    module.kernel("saxpy").launch(2, array.array("f", [3]), dress(y), 1, **ONE)
    assert y[0] == 7


def test_wrong_counts_and_orders_show_the_signature(module):
    saxpy, y = module.kernel("saxpy"), np.float32([1])
    for arguments in (2, y, y), (2, y, y, 1, 1), (y, 2, y, 1):
        with refused("saxpy(float a, const float* x, float* y, int n)"):
            saxpy.launch(*arguments, **ONE)
    saxpy.launch(2, y, y, 1, **ONE)
    assert y[0] == 3


def test_one_array_for_two_parameters_and_a_null_pointer(module):
    both, seen = np.zeros(2, "i4"), np.zeros(1, "i4")
    module.kernel("write_then_read").launch(both, both[1:], seen, **ONE)
    assert seen[0] == 42
    module.kernel("write_then_read").launch(both, None, seen, **ONE)
    assert seen[0] == -1


def test_structs_arrive_whole(module):
    class Tagged(ctypes.Structure):
        _fields_ = ("tag", ctypes.c_int8), ("gap", ctypes.c_int8 * 15), ("vector", ctypes.c_float * 4)

    layout = np.dtype({"names": ["tag", "vector"], "formats": ["i1", "4f4"], "offsets": [0, 16]})
    vector = heddle.ByValue(np.float32([5, 6, 7, 8]))
    for tagged in np.array([(9, (1, 2, 3, 4))], layout)[0], Tagged(9, vector=(1, 2, 3, 4)):
        out = np.zeros(5, "f4")
        module.kernel("unpack").launch(1, tagged, vector, out, **ONE)
        assert out.tolist() == [1, 9, 1, 4, 8]
    with refused("(tagged)", "32"):
        module.kernel("unpack").launch(1, heddle.ByValue(bytes(20)), vector, out, **ONE)


def test_shapes(module):
    out = np.zeros(4, "u4")
    module.kernel("shape").launch(out, cover=(33, 16))
    assert out.tolist() == [3, 1, 16, 16]
    for shape, words in [
        ({"grid": 1, "block": 2048}, "1024"),
        ({"grid": 0, "block": 1}, "0"),
        ({"cover": 1, "shared_bytes": 2**30}, "shared"),
        ({"cover": -1}, "cover must be a whole number"),
        ({"cover": 1.5}, "cover must be a whole number"),
        ({"cover": "12"}, "cover must be a whole number"),
        ({"cover": (1, 1, 1, 1)}, "one to three"),
        ({"grid": 1}, "block="),
        ({"cover": 1, "grid": 1, "block": 1}, "either"),
        ({}, "either"),
        ({"cover": 1, "queue": "cpu"}, "heddle.Queue"),
    ]:
        with refused(words):
            module.kernel("shape").launch(out, **shape)


def test_an_asynchronous_launch_keeps_its_arrays(module):
    y = np.ones(2**18, "f4")
    queue = module.kernel("saxpy").launch_async(2, np.full(y.size, 3, "f4"), y, y.size, cover=y.size)
    module.kernel("saxpy").launch_async(2, y, np.ones(y.size, "f4"), y.size, cover=y.size)
    gc.collect()
    litter = [np.full(y.size, 9, "f4") for _ in range(8)]
    queue.wait()
    assert (y == 7).all()
    assert all((each == 9).all() for each in litter)


def test_four_fresh_threads(device, module):
    start = threading.Barrier(4)

    def work(value):
        start.wait()
        with device.upload(np.float32([value])) as buffer:
            module.kernel("saxpy").launch(2, buffer, buffer, 1, **ONE)
            return buffer.download()[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [0, 3, 6, 9]


def test_buffers(device):
    buffer = device.buffer((2, 3), "i2")
    buffer.fill(7)
    buffer.view(1, 2).upload(np.int16([1, 2]))
    assert buffer.download().tolist() == [[7, 1, 2], [7, 7, 7]]
    assert buffer.reshape(6).download(np.empty(6, "i2")).tolist() == [7, 1, 2, 7, 7, 7]
    assert device.upload(np.arange(6).reshape(2, 3).T).download().tolist() == [[0, 3], [1, 4], [2, 5]]
    for wrong in lambda: buffer.fill(1.5), lambda: buffer.view(5, 2), lambda: buffer.upload(np.zeros(6)):
        with refused():
            wrong()
    with refused(kind=heddle.OutOfMemoryError):
        device.buffer(2**58, "u1")
    buffer.close()
    with refused("closed"):
        buffer.download()


def test_numpy_shares_a_buffer_of_the_cpu():
    buffer = heddle.Device("cpu").upload(np.int32([1, 2]))
    views = np.asarray(buffer), np.from_dlpack(buffer)
    buffer.fill(5)
    buffer.close()
    del buffer
    heddle.Device("cpu").upload(np.int32([8, 8]))
    assert [view.tolist() for view in views] == [[5, 5], [5, 5]]


def test_bfloat16_and_conversion(device):
    source = "#include <cuda_bf16.h>\n__global__ void widen(const __nv_bfloat16* x, float* y) { *y = *x; }"
    out = np.zeros(1, "f4")
    device.compile(source).kernel("widen").launch(device.upload(heddle.convert([1.5], "bfloat16")), out, **ONE)
    assert out[0] == 1.5
    with refused("300"):
        heddle.convert([1, 300], "u1")


def test_events_order_queues(device, module):
    first, second = device.create_queue(), device.create_queue()
    x, y = first.upload(np.float32([3])), second.upload(np.float32([1]))
    start = first.record()
    second.after(start)
    module.kernel("saxpy").launch(2, x, y, 1, queue=second, **ONE)
    end = second.record()
    assert end.ms_since(start) >= 0
    assert end.is_done
    assert y.download()[0] == 7


@pytest.mark.gpu
def test_a_buffer_of_another_device_is_named():
    gpu, cpu = heddle.Device("gpu"), heddle.Device("cpu")
    with refused("gpu:0", "cpu"):
        gpu.compile("__global__ void f(int*) {}").kernel("f").launch(cpu.buffer(1, "i4"), **ONE)


def test_an_array_that_only_gives_copies_is_only_read(module):
    class InAFile:
        def __array__(self, dtype=None, copy=None):
            return np.float32([1])

    y = np.float32([1])
    module.kernel("saxpy").launch(2, InAFile(), y, 1, **ONE)
    assert y[0] == 3
    with refused("(y)", "read-only"):
        module.kernel("saxpy").launch(2, y, InAFile(), 1, **ONE)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_of_a_buffer_has_its_own_memory(device, duplicate):
    buffer = device.upload(np.int32([[1, 2]]))
    other = duplicate(buffer)
    buffer.fill(0)
    assert other.download().tolist() == [[1, 2]]
    with refused("NumPy array", "list"):
        other.download([0, 0])
