"""heddle.dll under Wine, with NVIDIA's own NVRTC for Windows and stand-ins for the driver and NVML."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD

TESTS = Path(__file__).parent.parent
WHEELS = BUILD / "nvrtc"
NVRTC = WHEELS / "nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll"
BUILTINS = NVRTC.with_name("nvrtc-builtins64_130.dll")
KERNEL = "__global__ void one(float*) {}\n"


def put(folder, *files):
    """Hard links or copies, since Wine would tell where a symbolic link leads."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        try:
            os.link(file, folder / file.name)
        except OSError:
            shutil.copy(file, folder)


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def checks(output):
    return {check["name"]: check for check in json.loads(output)["checks"]}


@pytest.fixture
def shipped(windows):
    """NVRTC lies beside the library, as a program ships it."""
    put(windows.home / "app", NVRTC, BUILTINS)
    return windows


def headers_of_library():
    command = ["x86_64-w64-mingw32-objdump", "--private-headers", BUILD / "bin/heddle.dll"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_it_exports_the_functions_of_the_header_and_no_more():
    table = headers_of_library().partition("[Ordinal/Name Pointer] Table\n")[2].partition("\n\n")[0]
    header = "".join(file.read_text() for file in (TESTS.parent / "include/heddle").glob("*.h"))
    declared = re.findall(r"^HEDDLE_API [^(]*\b(heddle_\w+)\(", header, re.MULTILINE)
    assert sorted(line.split()[-1] for line in table.splitlines()) == sorted(declared)


def test_it_imports_only_what_windows_has():
    imported = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers_of_library())}
    assert imported == {"kernel32.dll", "msvcrt.dll", "winmm.dll"}


def test_no_instruction_relies_on_a_stack_that_is_aligned_for_avx():
    command = ["x86_64-w64-mingw32-objdump", "--disassemble", "--no-show-raw-insn", BUILD / "bin/heddle.dll"]
    code = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "%zmm" in code
    assert not re.findall(r"vmov(?:ap|dqa).*(?:\(.*%[yz]mm|%[yz]mm.*\()", code)


def test_the_built_ins_give_the_bytes_that_they_give_on_linux(windows):
    on_linux = subprocess.run(["answers"], capture_output=True, text=True, check=True).stdout
    assert windows.run(program="answers.exe") == on_linux != ""


def test_a_compile_for_the_cpu_says_that_it_needs_linux(windows):
    assert re.match(r"error 3: .*needs Linux for now", windows.run("compile-for-cpu"))


def test_the_cpu_is_described_and_watched(windows):
    name, units, memory = windows.run("cpu").splitlines()
    assert name in Path("/proc/cpuinfo").read_text()
    assert int(units) >= 1
    source, used, total = windows.run("load", "cpu").splitlines()
    assert source == "Windows"
    assert 0 < float(used) < float(total) == pytest.approx(int(memory), rel=1e-4)


def test_buffers_are_aligned_and_too_much_memory_is_refused(windows):
    assert windows.run("allocate").startswith("0\nerror 6: ")


def test_a_partition_pins_its_caller_for_the_call(windows):
    assert windows.run("pin") == "1 1"


def test_a_scenario_runs_and_stops(windows):
    assert windows.run("scenario") == "stopped"


def test_each_thread_has_its_own_error(windows):
    assert windows.run("fail-on-many-threads") == "80"


def test_the_library_outlives_free_library(windows):
    assert windows.run(program="unloader.exe") == "4194304 stays 4194304\n"


def test_a_process_exits_while_the_pool_works(windows):
    assert windows.run("exit-with-busy-threads") == ""
    assert windows.run("exit-with-busy-threads", HEDDLE_TRACE="trace.json") == ""


def test_the_driver_is_taken_from_system32_alone(windows):
    for folder in ("app", "work", "on the path"):
        put(windows.home / folder, BUILD / "stand-ins/nvcuda.dll")
    output = windows.run("setup", WINEPATH=windows.home / "on the path")
    assert not checks(output)["driver"]["ok"]
    assert not json.loads(output)["driver_is_broken"]
    assert checks(output)["driver"]["tried"] == [r"nvcuda.dll in C:\windows\system32"]
    windows.install("nvcuda.dll")
    assert checks(windows.run("setup"))["driver"]["found"] == r"CUDA 13.0 at C:\windows\system32\nvcuda.dll"


def test_a_damaged_driver_is_told_from_an_absent_one(windows):
    write(windows.drive / "windows/system32/nvcuda.dll", "not a library")
    assert json.loads(windows.run("setup"))["driver_is_broken"]


def test_nvml_is_taken_from_system32_alone(windows):
    windows.install("nvcuda.dll")
    put(windows.home / "app", BUILD / "stand-ins/nvml.dll")
    assert "System32" in windows.run("load", "gpu")
    windows.install("nvml.dll")
    assert windows.run("load", "gpu").startswith("NVML\n")


def test_remedies_are_those_of_windows(windows):
    windows.install("nvcuda.dll")
    put(windows.home / "work", NVRTC, BUILTINS)
    output = windows.run("setup", STAND_IN_cuInit="100", WINEPATH=".")
    assert "nvrtc64_130_0.dll), was not found" in checks(output)["nvrtc"]["problem"]
    assert "Heddle.Nvrtc" in checks(output)["nvrtc"]["remedy"]
    assert not re.search(r"`heddle |\.so\b|LD_LIBRARY_PATH|docker|/usr", output)


@pytest.mark.parametrize(
    ("variable", "folder"),
    [
        ("HEDDLE_NVRTC", "."),
        ("CUDA_PATH", "bin"),
        ("CUDA_PATH", "bin/x64"),
        ("CONDA_PREFIX", "Library/bin"),
        ("VIRTUAL_ENV", "Lib/site-packages/nvidia/cu13/bin/x86_64"),
        ("PYTHONPATH", "nvidia/cuda_nvrtc/bin"),
        ("WINEPATH", "."),
    ],
)
def test_nvrtc_is_found(windows, variable, folder):
    root = windows.home / "root"
    put(root / folder, NVRTC, BUILTINS)
    write(root / folder / "nvrtc64_130_0.alt.dll", "not the one")
    found = checks(windows.run("setup", **{variable: root}))["nvrtc"]
    assert found["found"] == f"NVRTC 13.0 at {windows.name(root / folder / NVRTC.name)}"
    assert not any("skipped" in place for place in found["tried"])


def test_nvrtc_without_its_builtins_names_them(windows):
    put(windows.home / "app", NVRTC)
    assert "nvrtc-builtins64_130.dll must lie beside it" in checks(windows.run("setup"))["nvrtc"]["problem"]


def test_a_kernel_runs_on_the_stand_in(shipped):
    shipped.install("nvcuda.dll")
    put(shipped.home / "work", TESTS / "runtime/kernels.cu")
    assert shipped.run("launch", "kernels.cu") == "3 3 807"


def test_the_kernels_of_the_built_ins_compile(shipped):
    shipped.install("nvcuda.dll")
    failures = shipped.run("built-ins-on-gpu").splitlines()
    assert ["CUDA_ERROR_STAND_IN" in failure for failure in failures] == [True, True], failures


def test_the_trace_is_written_at_exit(shipped):
    shipped.install("nvcuda.dll")
    put(shipped.home / "work", TESTS / "runtime/kernels.cu")
    shipped.run("exit-with-work-queued", "kernels.cu", HEDDLE_TRACE=shipped.home / "trace.json")
    events = json.loads((shipped.home / "trace.json").read_bytes())["traceEvents"]
    assert [event["name"] for event in events if event.get("cat") == "launch"] == ["saxpy"]


def test_a_signature_has_the_sizes_of_windows(shipped):
    source = """
        #include <limits.h>
        static_assert(LONG_MAX == 2147483647 && ULONG_MAX == ~0UL && SIZE_MAX == ~size_t(0));
        static_assert(PTRDIFF_MAX == INT64_MAX);
        __global__ void sizes(long, unsigned long*, long4, ulong2, size_t, int64_t, wchar_t) {}"""
    output = shipped.run("compile", write(shipped.home / "sizes.cu", source))
    assert output.split() == [
        "compiled",
        "int32x1",
        "uint32x1",
        "int32x4",
        "uint32x2",
        "uint64x1",
        "int64x1",
        "uint16x1",
    ]


def test_an_edited_header_misses_the_cache_and_an_error_names_its_file(shipped):
    includes = '\ufeff#include "köpfe/a.cuh"\r\n#include "Köpfe\\A.cuh"\r\n'
    source = write(shipped.home / "核.cu", includes)
    header = write(shipped.home / "köpfe/a.cuh", "#pragma once\n" + KERNEL)
    assert shipped.run("compile", source) == "compiled\nfloat32x1\n"
    assert shipped.run("compile", source) == "cached\nfloat32x1\n"
    write(header, "#pragma once\nwrong\n" + KERNEL)
    assert f"{shipped.name(shipped.home)}\\köpfe/a.cuh(2)" in shipped.run("compile", source)


def test_a_macro_may_name_an_include_and_an_error_names_the_source(shipped):
    write(shipped.home / "beside.cuh", KERNEL)
    source = write(shipped.home / "核.cu", '#define HEADER "beside.cuh"\n#include HEADER\n')
    assert shipped.run("compile", source).endswith("compiled\nfloat32x1\n")
    assert f"{shipped.name(source)}(2)" in shipped.run("compile", write(source, "\nwrong\n"))


def test_sources_on_a_network_share_compile(shipped):
    share = shipped.drive.parent / "dosdevices/unc/server/share"
    write(share / "a.cuh", "typedef float A;\n")
    write(share / "b.cuh", "typedef double B;\n")
    write(share / "k.cu", '#include "a.cuh"\n#include "b.cuh"\n__global__ void both(A, B) {}\n')
    output = shipped.run("compile", r"\\server\share\k.cu", HEDDLE_CACHE_DIR=r"\\server\share\cache")
    assert output == "compiled\nfloat32x1\nfloat64x1\n"
    assert list(share.glob("cache/*.heddle"))


@pytest.mark.parametrize(("folder", "include"), [("app", "app/include"), ("cuda/bin/x64", "cuda/include")])
def test_nvidias_headers_are_found_beside_nvrtc(windows, folder, include):
    put(windows.home / folder, NVRTC, BUILTINS)
    write(windows.home / include / "cuda_fp16.h", "typedef short FromTheHeader;\n")
    source = write(windows.home / "half.cu", "#include <cuda_fp16.h>\n__global__ void half(FromTheHeader) {}\n")
    assert windows.run("compile", source, CUDA_PATH=windows.home / "cuda") == "compiled\nint16x1\n"


def test_processes_share_an_empty_cache(shipped):
    source = write(shipped.home / "one.cu", KERNEL)
    for process in [shipped.start("compile", source) for _ in range(4)]:
        assert shipped.finish(process) in ("compiled\nfloat32x1\n", "cached\nfloat32x1\n")
    assert {entry.suffix for entry in (shipped.home / "cache").iterdir()} == {".heddle"}


def test_the_cache_is_in_local_app_data_or_where_the_program_says(windows):
    del windows.environment["HEDDLE_CACHE_DIR"]
    assert re.fullmatch(r"C:\\users\\.*\\AppData\\Local\\heddle\\cache", checks(windows.run("setup"))["cache"]["found"])
    chosen = windows.home / "chosen"
    assert checks(windows.run("set-cache", chosen))["cache"]["found"] == windows.name(chosen)
    assert list(chosen.glob("*.heddle"))


def test_processes_that_record_one_plan_lose_no_choice(windows):
    plan = windows.home / "work/plän.json"
    for process in [windows.start("record", plan, FIRST_SIZE_CLASS=str(first)) for first in (1, 5, 9, 13)]:
        assert windows.finish(process) == ""
    choices = json.loads(windows.run("plan", plan))["choices"]
    assert sorted(choice["size_class"] for choice in choices) == list(range(1, 17))
    assert list(plan.parent.iterdir()) == [plan]
    assert windows.run("plan", "absent.json").startswith("error 5: ")
