"""The tarball, the Debian package and FetchContent, with the programs and the CMake of the docs."""

import json
import os
import platform
import re
import shlex
import shutil
from pathlib import Path

import pytest
from installing import PLUGIN, QUICKLY, ROOT, VERSION, git_url, run

LICENCES = {
    "Heddle",
    "Boost",
    "fmt",
    "xxHash",
    "nlohmann-json",
    "Clang",
    "LLVM",
    "zlib",
    "zstd",
    "CLI11",
    "GCC-runtime",
}
PRINTED = "12 24 36\n2 21"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


FIND_PACKAGE, FETCH_CONTENT = blocks("docs/setup.md", "cmake")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/saxpy.cpp", "main.cpp")
    Path("main.c").write_text(blocks("docs/c.md", "c")[0])


@pytest.fixture(scope="module", params=["tarball", "deb"])
def prefix(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix") / "Zoë's tools"
    folder.mkdir()
    if request.param == "deb":
        run("dpkg-deb", "--extract", deb(), folder)
        return folder / "usr"
    name = f"heddle-{VERSION}-linux-{platform.machine()}"
    run("tar", "--extract", "--file", ROOT / f"dist/{name}.tar.gz", "--directory", folder)
    return folder / name


def deb():
    (file,) = ROOT.glob(f"dist/heddle_{VERSION}_*.deb")
    return file


def built_with_cmake(lines, *options):
    Path("CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.25)\nproject(App CXX)\n{lines}")
    run("cmake", "-B", "build", "-G", "Ninja", *options)
    run("cmake", "--build", "build", "--target", "app", "--parallel", len(os.sched_getaffinity(0)))
    return "build/app"


def test_cmake_finds_it(prefix):
    assert run(built_with_cmake(FIND_PACKAGE, f"-DCMAKE_PREFIX_PATH={prefix}")) == PRINTED


def test_so_does_pkg_config_for_plain_c(prefix):
    folder = Path("prefix").absolute()
    folder.symlink_to(prefix)  # pkg-config loses an apostrophe.
    found = {"PKG_CONFIG_PATH": str(folder / "lib/pkgconfig")}
    assert run("pkg-config", "--modversion", "heddle", **found) == VERSION
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "heddle", **found))
    run("cc", "-std=c99", "-pedantic-errors", "main.c", *flags, "-o", "app")
    assert "[libheddle.so.1]" in run("readelf", "--dynamic", "app")
    assert run("./app", LD_LIBRARY_PATH=str(prefix / "lib")) == PRINTED


def test_the_command_runs_a_kernel_and_zones_a_raster(prefix):
    command = prefix / "bin/heddle"
    assert run(command, "--version") == f"heddle {VERSION}"
    Path("k.cu").write_text('__global__ void k(int n) { printf("got %d\\n", n); }')
    assert "got 7" in run(command, "run", "k.cu", "k", 7, "--grid", 1, "--block", 1)
    Path("in.asc").write_text("ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 3 20\n")
    assert json.loads(run(command, "kmeans", "in.asc", "-k", 2, "-o", "zones.tif", "--json"))["counts"] == [2, 1]


def test_it_has_the_licences_of_what_it_links(prefix):
    assert {file.stem for file in (prefix / "share/doc/heddle/licenses").iterdir()} == LICENCES


def test_the_debian_package_needs_only_the_runtimes():
    def packages(field):
        return set(re.findall(r"(?:^|, )([\w+.-]+)", run("dpkg-deb", "--field", deb(), field)))

    assert {"libc6", "libstdc++6"} <= packages("Depends") <= {"libc6", "libgcc-s1", "libstdc++6"}
    assert any(name.startswith("libgdal") for name in packages("Recommends"))


def test_fetch_content_optimises_it_in_a_project_with_no_build_type():
    Path("CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.25)\nproject(App CXX)\n{FETCH_CONTENT}")
    run("cmake", "-B", "build", "-G", "Ninja", f"-DFETCHCONTENT_SOURCE_DIR_HEDDLE={ROOT}")
    commands = run("ninja", "-C", "build", "-t", "commands", "app").splitlines()
    for source, is_optimised in {
        "src/core/launch.cpp": True,
        "plugins/cpu/entry.cpp": True,
        "/main.cpp": False,
    }.items():
        compiles = [line for line in commands if line.endswith(source) and "precompile" not in line]
        assert [" -O3 " in line for line in compiles] == [is_optimised]


def test_fetch_content_builds_it_from_a_git_url(tmp_path):
    lines = FETCH_CONTENT.replace("file:///path/to/heddle", git_url(tmp_path / "checkout"))
    program = built_with_cmake(lines, *(f"-D{name}={value}" for name, value in QUICKLY.items()))
    shutil.copy(PLUGIN, "build/_deps/heddle-build/lib")
    assert run(program) == PRINTED
