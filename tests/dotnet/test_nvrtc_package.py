import json
import shutil

import pytest
from support import NET48, NET48_ITEMS, Consumer

PROGRAM = '''
using var module = Heddle.KernelModule.CompileFor("sm_90", """
    #include <cooperative_groups.h>
    #include <cub/block/block_reduce.cuh>
    #include <cuda/std/atomic>
    #include <cuda_bf16.h>
    #include <cuda_fp16.h>
    #include <mma.h>
    __global__ void halve(__half* x) { *x = __float2half(0.5f); }
    """);
Console.WriteLine(module.Kernel("halve").Name + " " + module.Architecture);
Console.WriteLine(Heddle.Library.Diagnose());
'''


@pytest.fixture(scope="module")
def consumer(tmp_path_factory):
    home = tmp_path_factory.mktemp("a home")
    yield Consumer(home, "Heddle.Nvrtc", PROGRAM)
    shutil.rmtree(home)


def expect_its_own_nvrtc(printed, folder):
    compiled, diagnosis = printed.split("\n", 1)
    assert compiled == "halve sm_90"
    found = {check["name"]: check["found"] for check in json.loads(diagnosis)["checks"]}
    assert str(folder) in found["nvrtc"]
    assert str(folder) in found["headers"]


def test_a_new_project_compiles_for_a_gpu(consumer):
    expect_its_own_nvrtc(consumer.run("dotnet", "run"), consumer.folder)


def test_so_does_one_published_for_a_runtime(consumer):
    shipped = consumer.publish("--runtime", "linux-x64", "--no-self-contained")
    expect_its_own_nvrtc(consumer.run("dotnet", shipped / "App.dll"), shipped)


def test_so_does_one_for_net_framework(consumer):
    consumer.target(NET48, NET48_ITEMS)
    shipped = consumer.publish()
    assert (shipped / "runtimes/win-x64/native/nvrtc64_130_0.dll").is_file()
    expect_its_own_nvrtc(consumer.run("mono", shipped / "App.exe"), shipped)
