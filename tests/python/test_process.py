"""Starting, forking, interrupting and ending."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading

import heddle
import numpy as np
import pytest
from support import ROOT, child, start_child

ON_GPU = """
gpu, one = heddle.Device("gpu"), {"cover": 1, "block": 1}
module = gpu.compile_file(KERNELS)
saxpy, store = module.kernel("saxpy"), module.kernel("set")
"""
ENDLESS = """
kernel = heddle.compile("__global__ void spin(volatile int* stop) { while (!*stop) {} }", "cpu").kernel("spin")
stop = np.zeros(4, "i4")
kernel.prepare(stop, cover=1, block=1)
"""


@pytest.fixture(params=["stand-in", pytest.param("real", marks=pytest.mark.gpu)])
def with_gpu(request):
    return request.getfixturevalue("stand_in") if request.param == "stand-in" else {}


def test_importing_loads_no_driver_and_no_large_package(with_gpu):
    program = "import sys, heddle; maps = open('/proc/self/maps').read()\n"
    program += "print({'numpy', 'sklearn'} & set(sys.modules), 'libcuda' in maps)"
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | with_gpu, text=True)
    assert printed == "set() False\n"


def test_every_name_exists_and_is_documented():
    assert [name for name in heddle.__all__ if not getattr(heddle, name).__doc__] == []


def test_every_function_of_the_c_interface_is_reached():
    if not (ROOT / "bindings").exists():
        pytest.skip("needs the sources, which only a checkout has")
    declared = set(
        re.findall(r"^HEDDLE_API [^(]*\bheddle_(\w+)\(", (ROOT / "include/heddle/heddle.h").read_text(), re.M)
    )
    python = "".join(path.read_text() for path in (ROOT / "bindings/python/heddle").glob("*.py"))
    native = "".join(path.read_text() for path in (ROOT / "bindings/python/native").iterdir())
    left = {
        name for name in declared if not re.search(rf"_native\.{name}\b", python) and f"heddle_{name}(" not in native
    }
    # Python's objects know their own queues, devices and sizes, and one band is a stack too.
    assert {name for name in left if not name.endswith("_release")} == {
        "buffer_get_queue",
        "queue_get_device",
        "type_size",
        "kmeans",
    }


def test_with_no_gpu_auto_says_why_and_gpu_fails():
    program = """
        print(heddle.has_gpu(), heddle.Device.best().id, bool(heddle.Device.best().reason))
        try:
            heddle.dot([1.0], [1.0], device="gpu")
        except heddle.NoDeviceError:
            print(heddle.diagnose()["checks"][0]["ok"])
    """
    assert child(program, CUDA_VISIBLE_DEVICES="").split() == ["False", "cpu", "True", "False"]


def test_a_faulty_set_up_names_its_cause(stand_in, tmp_path):
    program = "try:\n    heddle.compile('', 'gpu')\nexcept heddle.Error as error:\n    print(error)"
    assert "stub" in child(program, **stand_in, STAND_IN_cuDriverGetVersion=34)
    assert "install-nvrtc" in child(program, **stand_in, HEDDLE_NVRTC=tmp_path)
    nvrtc = re.search(r"NVRTC 13[.\d]+ at ([^'\"]+)", str(heddle.diagnose()))[1]
    assert "newer than the driver" in child(program, **stand_in, STAND_IN_VERSION=12040, HEDDLE_NVRTC=nvrtc)
    shutil.copy(f"{os.environ['HEDDLE_BUILD']}/lib/libstand-in-nvrtc.so", tmp_path / "libnvrtc.so.12.7")
    assert "builtins" in child(program, **stand_in, HEDDLE_NVRTC=tmp_path)


def test_exit_with_live_handles_and_queued_work(with_gpu):
    program = """
buffer, y = gpu.create_queue().upload(np.float32([1])), np.float32([1])
saxpy.launch(2, buffer, buffer, 1, **one)
saxpy.launch_async(2, buffer, y, 1, **one).wait()
module.close()
del gpu
saxpy.launch(2, buffer, buffer, 1, **one)
capsule = buffer.__dlpack__()
print(y[0])
"""
    assert child(ON_GPU + program, **with_gpu) == "7.0"


def test_a_fault_lasts_and_the_cpu_works(with_gpu):
    program = """
store.launch(None, 1, **one)
for _ in range(2):
    try:
        gpu.queue.wait()
    except heddle.FaultError as error:
        print("set" in str(error) and "new process" in str(error))
print(heddle.sum([1, 2], device="cpu"))
"""
    assert child(ON_GPU + program, **with_gpu).split() == ["True", "True", "3.0"]


def test_forks(with_gpu):
    program = f"""
import warnings
warnings.simplefilter("ignore", DeprecationWarning)
def fork():
    sys.stdout.flush()
    if (pid := os.fork()) == 0:
        try:
            print(heddle.Device("gpu").upload([4]).download()[0], end=" ")
        except heddle.NoDeviceError:
            print("none", end=" ")
        print(heddle.sum(np.ones(2**20), device="cpu") > 0)
        sys.exit()
    assert os.waitpid(pid, 0)[1] == 0
fork()
heddle.sum(np.ones(2**20), device="cpu")
fork()
{ON_GPU}
buffer = gpu.buffer(1, "i4")
fork()
store.launch(buffer, 5, **one)
print(buffer.download()[0])
"""
    assert child(program, **with_gpu).splitlines() == ["4 True", "4 True", "none True", "5"]


def test_arrays_that_only_have_a_protocol_are_used_in_place(with_gpu):
    program = f"""
sys.path.insert(0, {str(ROOT / "tests/python")!r})
from support import OnlyDLPack, OnlyInterface, refused
queue = gpu.create_queue()
x, y = queue.upload(np.float32([1, 2])), queue.upload(np.float32([0, 0]))
with_stream = OnlyInterface(y, stream=queue.cuda_handles.stream)
saxpy.launch(1, x, y, 2, cover=2)
saxpy.launch(10, y, with_stream, 2, cover=2, queue=gpu.create_queue())
saxpy.launch(100, OnlyDLPack(x), OnlyInterface(y), 2, cover=2)
saxpy.launch(1000, OnlyInterface(x), OnlyDLPack(y), 2, cover=2)
print(heddle.as_buffer(with_stream).download().tolist())
for changes, words in [
    ({{"data": (y.address, True)}}, "read-only"),
    ({{"strides": (8,)}}, "contiguous"),
    ({{"typestr": "<f8", "shape": (1,)}}, "float64"),
    ({{"shape": (2**40,)}}, "allocation ends"),
    ({{"data": (64, False)}}, "allocated none"),
]:
    with refused(words):
        saxpy.launch(1, x, OnlyInterface(y, **changes), 2, cover=2)
"""
    assert child(ON_GPU + program, **with_gpu) == "[1111.0, 2222.0]"


def test_a_launch_releases_the_gil():
    kernel = heddle.compile(
        "__global__ void meet(volatile int* flags) { flags[0] = 1; while (!flags[1]) {} }", "cpu"
    ).kernel("meet")
    flags = np.asarray(buffer := heddle.Device("cpu").upload(np.zeros(2, "i4")))
    thread = threading.Thread(target=kernel.launch, args=[buffer], kwargs={"cover": 1, "block": 1})
    thread.start()
    while not flags[0]:
        pass
    flags[1] = 1
    thread.join()


@pytest.mark.parametrize(
    ("start", "call"),
    [
        (ENDLESS, "kernel.launch(stop, cover=1, block=1)"),
        (
            "rows = np.random.default_rng(0).normal(size=(200_000, 16))",
            "heddle.kmeans(rows, 500, band_axis=1, restarts=10**6, device='cpu')",
        ),
        pytest.param(
            ENDLESS.replace('"cpu"', '"gpu"') + "stop = heddle.Device('gpu').upload(stop)",
            "kernel.launch(stop, cover=1, block=1); stop.queue.wait()",
            marks=pytest.mark.gpu,
        ),
    ],
    ids=["launch", "kmeans", "wait"],
)
def test_ctrl_c_ends_an_endless_call(start, call):
    program = f"""{start}
import signal, threading
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print("interrupted", heddle.sum([1, 2], device=heddle.Device("cpu").create_queue()), flush=True)
    if heddle.has_gpu():
        os._exit(0)
"""
    assert child(program) == "interrupted 3.0"


def test_ctrl_c_ends_a_program_whose_kernel_never_does():
    with start_child(ENDLESS + "print(flush=True)\nkernel.launch(stop, cover=1, block=1)") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def test_exit_while_other_threads_are_in_calls():
    program = """
        import threading, time
        def work():
            while True:
                heddle.kmeans(np.arange(5000.0), 3, device="cpu", progress=lambda *_: None)
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        scenarios = heddle.Scenarios("cpu")
        scenarios.add_workload("busy", lambda queue, frame: None)
        scenarios.add_mapped("all", [(0, ["busy"])])
        scenarios.prepare()
        scenarios.start()
        time.sleep(0.3)
    """
    assert child(program) == ""


def test_many_calls_leak_nothing():
    program = """
        import resource
        saxpy, y = heddle.compile_file(KERNELS, "cpu").kernel("saxpy"), np.zeros(4, "f4")
        def peak_after(count):
            for _ in range(count):
                saxpy.launch(2, y, saxpy.device.upload(y), 4, cover=4)
                heddle.dot(y, y, device="cpu")
                heddle.Selector(select=lambda *_: [0])
                try:
                    saxpy.launch(2, "x", y, 4, cover=4)
                except heddle.ArgumentError:
                    pass
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        before = peak_after(2000)
        print(peak_after(40_000) - before)
    """
    assert int(child(program)) < 1000


def test_a_destructor_may_launch_while_python_ends():
    program = """
        class Last:
            saxpy, y = heddle.compile_file(KERNELS, "cpu").kernel("saxpy"), np.float32([1])
            def run(self, cover=1000):
                self.saxpy.launch(2, self.y, self.y, 1, cover=cover)
                print(self.y[0])
            __del__ = run
        last = Last()
        last.run(1)
    """
    assert child(program).split() == ["3.0", "9.0"]
