"""heddle compile and heddle run."""

import numpy as np
import pytest
from support import FAILURE, WRONG_CALL, error_of, report, run, saved, written

SOURCE = """
#include <stdint.h>

__global__ void saxpy(float a, const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
extern "C" __global__ void echo(float f, int i, unsigned u, uint64_t big, double* out) {
    out[0] = f; out[1] = i; out[2] = u; out[3] = big % 1000;
}
namespace image {
__global__ void coordinates(int16_t* out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * gridDim.x * blockDim.x + x] = 10 * y + x;
}
}
template <class T> __global__ void twice(const T* in, T* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void reverse(int* data) {
    extern __shared__ int held[];
    held[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = held[blockDim.x - 1 - threadIdx.x];
}
struct Flag { char on; };
__global__ void copy(Flag flag, float4 value, float4* out, const int* unused) { if (flag.on && !unused) *out = value; }
__global__ void greet(int n) { printf("hello %d\\n", n); }
__global__ void demand(int n, int* out) { *out = n; assert(n > 0); }
"""
SAXPY = "saxpy(float a, const float* x, float* y, int n)"


@pytest.fixture(autouse=True)
def source():
    written("k.cu", SOURCE)
    saved([1, 2, 3], "f4", "x.npy")
    saved([10, 20, 30], "f4", "y.npy")


def compiled(file, *options):
    return report("compile", file, "--arch", "sm_90", *options)


class TestCompile:
    def test_lists_signatures_with_no_gpu(self, no_gpu):
        shown = run("compile", "k.cu").stdout
        assert "sm_90" in shown
        assert f"  {SAXPY}\n" in shown

    def test_json(self):
        result = compiled("k.cu", "--instance", "twice<float>")
        kernels = {kernel["name"]: kernel for kernel in result["kernels"]}
        assert result["architecture"] == "sm_90"
        assert {"saxpy", "echo", "image::coordinates", "twice<float>"} <= kernels.keys()
        assert kernels["saxpy"]["parameters"][1] == {"name": "x", "type": "const float*"}

    def test_the_cpu_says_which_path_each_kernel_takes(self):
        kernels = report("compile", "k.cu", "--arch", "cpu")["kernels"]
        shown = run("compile", "k.cu", "--arch", "cpu").stdout
        assert [kernel["signature"] for kernel in kernels if kernel["name"] == "saxpy"] == [SAXPY]
        for kernel in kernels:
            assert kernel["path"] in ("vector", "scalar")
            assert kernel["path_reason"]
            assert f"  {kernel['signature']}\n    {kernel['path']} path: {kernel['path_reason']}" in shown
        assert "path" not in compiled("k.cu")["kernels"][0]

    def test_a_flag_for_the_cpu_does_a_gpu_no_harm(self):
        flag = "--flag=--cpu-path=scalar"
        assert {kernel["path"] for kernel in report("compile", "k.cu", "--arch", "cpu", flag)["kernels"]} == {"scalar"}
        assert compiled("k.cu", flag)["kernels"] == compiled("k.cu")["kernels"]

    def test_defines_headers_and_the_cache(self, monkeypatch, tmp_path):
        monkeypatch.setenv("HEDDLE_CACHE_DIR", str(tmp_path / "Zoë's 数据/cache"))
        folder = "Program Files/Zoë's 数据"
        written(f"{folder}/include/real.h", "typedef float Real;")
        file = written(f"{folder}/k.cu", '\ufeff#include "real.h"\r\n__global__ void f(Real* x, INDEX n) {}\r\n')

        def outcome(index):
            result = compiled(file, "-I", f"{folder}/include", "-D", f"INDEX={index}")
            return result["kernels"][0]["signature"], result["from_cache"]

        assert outcome("int") == ("f(float* x, int n)", False)
        assert outcome("int") == ("f(float* x, int n)", True)
        assert outcome("short") == ("f(float* x, short n)", False)
        written(f"{folder}/include/real.h", "typedef double Real;")
        assert outcome("short") == ("f(double* x, short n)", False)

    def test_a_syntax_error_has_the_users_file_and_line(self):
        written("bad.cu", "__global__ void f() {\n\n    oops;\n}\n")
        message = error_of(FAILURE, "compile", "bad.cu", "--arch", "sm_90")
        assert message.count("bad.cu(3)") == 1
        assert "oops" in message

    def test_deep_nesting_needs_none_of_the_callers_stack(self):
        written("deep.cu", f"__global__ void f(int* x) {{ *x = {'- ' * 20_000}{'(' * 4000}1{')' * 4000}; }}")
        assert compiled("deep.cu")["kernels"][0]["name"] == "f"
        written("deep.cu", f"__global__ void f(int* x) {{ *x = {'(' * 10**6}1{')' * 10**6}; }}")
        assert "4096 brackets" in error_of(FAILURE, "compile", "deep.cu", "--arch", "sm_90")

    def test_warnings_go_to_stderr(self):
        file = written("idle.cu", "__global__ void f() { int idle; }")
        assert "idle" in run("compile", file, "--arch", "sm_90").stderr

    def test_a_source_with_no_kernel_is_told(self):
        assert "no kernel" in run("compile", written("none.cu", "// Nothing."), "--arch", "sm_90").stderr

    def test_what_is_missing_is_named(self):
        assert "absent.cu" in error_of(FAILURE, "compile", "absent.cu", "--arch", "sm_90")
        assert "pentium" in error_of(WRONG_CALL, "compile", "k.cu", "--arch", "pentium")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("2 in:x.npy inout:y.npy 3", WRONG_CALL, "--cover"),
        ("2 in:x.npy inout:y.npy 3 --grid 1", WRONG_CALL, "--block"),
        ("2 in:x.npy inout:y.npy 3 --grid 1 --block 1 --cover 3", WRONG_CALL, "either"),
        ("2 in:x.npy inout:y.npy 3 --cover 1,1,1,1", WRONG_CALL, "three"),
        ("2 in:x.npy inout:y.npy 3 --cover -3", WRONG_CALL, "-3"),
        ("2 in:x.npy inout:y.npy 3 --cover 0", WRONG_CALL, "1 or more"),
        ("2 in:x.npy inout:y.npy 3 --cover 3,0", WRONG_CALL, "1 or more"),
        ("2 in:x.npy inout:y.npy 3 --cover 3 --block 0,0,0", WRONG_CALL, "1 or more"),
        ("2,5 in:x.npy inout:y.npy 3 --cover 3", WRONG_CALL, "2,5"),
        ("2 x.npy inout:y.npy 3 --cover 3", WRONG_CALL, "in:F.npy"),
        ("2 in:x.npy out:z.npy 3 --cover 3", WRONG_CALL, "COUNT"),
        ("2 in:x.npy out:x.npy:3 3 --cover 3", WRONG_CALL, "named twice"),
        ("2 in:x.npy out:k.cu:3 3 --cover 3", WRONG_CALL, ".npy"),
        ("2 in:absent.npy inout:y.npy 3 --cover 3", FAILURE, "absent.npy"),
        ("2 in:x.npy out:absent/z.npy:3 3 --cover 3", FAILURE, "no folder"),
        ("2 in:x.npy inout:y.npy 3 --cover 3 --device gpu", FAILURE, "NVIDIA driver"),
    ],
)
def test_a_run_that_cannot_start(no_gpu, words, status, cause):
    assert cause in error_of(status, "run", "k.cu", "saxpy", *words.split())


def test_with_no_gpu_a_run_takes_the_cpu_and_says_why(no_gpu):
    result = launch("saxpy 2 in:x.npy inout:y.npy 3 --cover 3")
    assert (result["device"], result["checked"]) == ("cpu", False)
    assert "no GPU" in result["reason"]


def test_with_no_plugin_either_it_says_what_to_install(no_gpu, install_copy):
    message = error_of(FAILURE, "run", "k.cu", "greet", 1, "--cover", 1, program=install_copy("bare"))
    assert "libheddle-cpu.so" in message
    assert "NVIDIA driver" in message


def launch(words, **options):
    return report("run", "k.cu", *words.split(), **options)


class TestCheck:
    TOO_FAR = ("run", "k.cu", "saxpy", 2, "in:x.npy", "inout:y.npy", 4, "--cover", 4)

    @pytest.mark.parametrize(("flags", "env"), [(["--check"], {}), ([], {"HEDDLE_CHECK": "1"})])
    def test_each_way_to_ask(self, flags, env):
        message = error_of(FAILURE, *self.TOO_FAR, *flags, env=env)
        assert "saxpy stopped on the CPU. In block (0, 0, 0), thread (3, 0, 0): k.cu:6 reads" in message
        assert "offset 12 (element 3) of the parameter" in message

        result = launch(" ".join(["saxpy 2 in:x.npy inout:y.npy 3 --cover 3", *flags]), env=env)
        assert np.load("y.npy").tolist() == [12, 24, 36]
        assert (result["device"], result["checked"]) == ("cpu", True)
        assert "checked mode" in result["reason"]

    def test_a_file_is_named_as_it_was_given(self, tmp_path):
        file = written(str(tmp_path / "Zoë's 数据/k.cu"), SOURCE)
        assert f" {file}:6 " in error_of(FAILURE, "run", file, *self.TOO_FAR[2:], "--check")

    def test_the_variable_is_on_or_off(self):
        assert not launch("greet 1 --cover 1 --device cpu", env={"HEDDLE_CHECK": "0"})["checked"]
        assert "HEDDLE_CHECK" in error_of(WRONG_CALL, *self.TOO_FAR, env={"HEDDLE_CHECK": "maybe"})

    def test_compile(self):
        result = report("compile", "k.cu", "--check")
        assert (result["architecture"], result["checked"]) == ("cpu", True)
        assert {(kernel["path"], "checked" in kernel["path_reason"]) for kernel in result["kernels"]} == {
            ("scalar", True)
        }
        assert "only the CPU" in error_of(FAILURE, "compile", "k.cu", "--arch", "sm_90", "--check")
        assert not report("compile", "k.cu", "--arch", "sm_90", env={"HEDDLE_CHECK": "1"})["checked"]

    @pytest.mark.gpu
    def test_a_gpu_is_refused(self):
        assert "only the CPU" in error_of(FAILURE, *self.TOO_FAR, "--check", "--device", "gpu")
        assert "HEDDLE_CHECK" in error_of(FAILURE, *self.TOO_FAR, "--device", "gpu", env={"HEDDLE_CHECK": "1"})


class TestRun:
    @pytest.fixture(autouse=True)
    def on_each_device(self, in_an_empty_folder, monkeypatch, device):
        monkeypatch.setenv("HEDDLE_DEVICE", device)

    def test_saxpy(self, device):
        result = launch("saxpy -.5 in:x.npy inout:y.npy 3 --cover 3")
        assert np.load("y.npy").tolist() == [9.5, 19, 28.5]
        assert (result["device"], result["kernel"], result["written"]) == (device, SAXPY, ["y.npy"])
        assert result["units"] == report("devices")["devices"][0 if device == "cpu" else 1]["units"]
        assert isinstance(result["kernel_ms"], float)

    def test_zeros_have_no_file(self):
        assert launch("saxpy 2 zeros:3 inout:y.npy 3 --cover 3")["written"] == ["y.npy"]
        assert np.load("y.npy").tolist() == [10, 20, 30]

    def test_out_starts_as_zeros_of_the_parameters_type(self):
        launch("saxpy 2 in:x.npy out:z.npy:5 3 --cover 3")
        assert np.load("z.npy").dtype == np.float32
        assert np.load("z.npy").tolist() == [2, 4, 6, 0, 0]

    def test_one_file_for_two_parameters(self):
        launch("saxpy 2 in:x.npy inout:./x.npy 3 --cover 3")
        assert np.load("x.npy").tolist() == [3, 6, 9]

    def test_a_transposed_array_keeps_its_meaning(self):
        matrix = np.arange(6, dtype="f4").reshape(2, 3).T
        saved(matrix, name="x.npy")
        saved(np.ones((3, 2), ">f4"), name="y.npy")
        launch("saxpy 1 in:x.npy inout:y.npy 6 --cover 6")
        assert np.load("y.npy").tolist() == (matrix + 1).tolist()

    def test_scalars(self):
        launch("echo 0.1 -2147483648 0xffffffff 18446744073709551615 out:z.npy:4 --grid 1 --block 1")
        assert np.load("z.npy").tolist() == [float(np.float32(0.1)), -(2**31), 2**32 - 1, 615]

    @pytest.mark.parametrize("text", ["9007199254740993", "9007199254740993.0", "9.007199254740993e15"])
    def test_a_whole_number_keeps_every_digit(self, text):
        launch(f"echo 0 0 0 {text} out:z.npy:4 --cover 1")
        assert np.load("z.npy")[3] == 993

    def test_two_dimensions(self):
        launch("image::coordinates out:z.npy:24 --grid 3,2 --block 2,2")
        assert np.load("z.npy").tolist() == [10 * y + x for y in range(4) for x in range(6)]

    def test_a_template(self):
        launch("twice<float> in:x.npy out:z.npy:3 --grid 1 --block 3")
        assert np.load("z.npy").tolist() == [2, 4, 6]

    def test_shared_memory(self):
        launch(f"reverse inout:{saved(range(64), 'i4')} --grid 1 --block 64 --shared 256")
        assert np.load("in.npy").tolist() == list(reversed(range(64)))

    def test_structs_by_value_and_null(self):
        saved(np.ones(1, [("on", "i1")]), name="flag.npy")
        launch(f"copy in:flag.npy in:{saved([1, 2, 3, 4], 'f4')} out:z.npy:1 null --grid 1 --block 1")
        assert np.load("z.npy").tolist() == [[1, 2, 3, 4]]

    def test_printf_never_spoils_json(self):
        words = ("run", "k.cu", "greet", 7, "--grid", 1, "--block", 1)
        assert run(*words).stdout.count("hello 7\n") == 1
        assert report(*words)["kernel"] == "greet(int n)"
        assert "hello 7" in run(*words, "--json").stderr

    @pytest.mark.parametrize(
        ("words", "status", "cause"),
        [
            ("saxpy 2 in:x.npy inout:y.npy --cover 3", WRONG_CALL, SAXPY),
            ("saxpy 2 in:x.npy inout:y.npy 3 3 --cover 3", WRONG_CALL, SAXPY),
            ("saxpy in:x.npy 2 inout:y.npy 3 --cover 3", WRONG_CALL, SAXPY),
            ("saxpy 2 out:z.npy:3 in:x.npy 3 --cover 3", WRONG_CALL, "const"),
            ("saxpy 2 in:double.npy inout:y.npy 3 --cover 3", WRONG_CALL, "float64"),
            ("saxpy 1e300 in:x.npy inout:y.npy 3 --cover 3", WRONG_CALL, "float a"),
            ("saxpy 2 in:x.npy inout:y.npy 1.5 --cover 3", WRONG_CALL, "1.5"),
            ("saxpy 2 in:x.npy inout:y.npy 2147483648 --cover 3", WRONG_CALL, "2147483648"),
            ("echo 0 0 -1 0 out:z.npy:4 --cover 1", WRONG_CALL, "-1"),
            ("echo 0 0 0 9007199254740993.5 out:z.npy:4 --cover 1", WRONG_CALL, "fraction"),
            ("copy in:x.npy in:x.npy out:z.npy:1 null --cover 1", WRONG_CALL, "1-byte struct"),
            ("saxpy 2 in:x.npy inout:y.npy 3 --grid 1 --block 2048", WRONG_CALL, "1024"),
            ("saxpy 2 in:x.npy inout:y.npy 3 --grid 0 --block 32", WRONG_CALL, "grid"),
            ("saxpy 2 in:x.npy inout:y.npy 3 --cover 3 --shared 100000000", WRONG_CALL, "shared"),
            ("saxpi 2 in:x.npy inout:y.npy 3 --cover 3", FAILURE, "saxpy"),
            ("demand 0 out:z.npy:1 --cover 1", FAILURE, "assert"),
        ],
    )
    def test_a_launch_that_fails_writes_nothing(self, words, status, cause):
        saved([1, 2, 3], "f8", "double.npy")
        assert cause in error_of(status, "run", "k.cu", *words.split())

    def test_the_demo_runs_its_kernel(self):
        assert "= [12, 24, 36]" in run("demo", program="heddle-demo").stdout
