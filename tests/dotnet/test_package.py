import re
import shutil
from zipfile import ZipFile

import pytest
from support import NET48, NET48_ITEMS, ROOT, VERSION, Consumer


def example_in(page):
    """Gives the page's C#, and what its comments say that it prints."""
    program = "".join(re.findall(r"```csharp\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    printed = re.findall(r"WriteLine.*// (.*)", program)
    assert printed
    return program, printed


README_EXAMPLE, PRINTED = example_in("README.md")


@pytest.fixture(scope="module")
def consumer(tmp_path_factory):
    home = tmp_path_factory.mktemp("a home")
    yield Consumer(home, "Heddle", README_EXAMPLE)
    shutil.rmtree(home)


def names_in(package):
    with ZipFile(ROOT / f"dist/{package}.{VERSION}.nupkg") as archive:
        return set(archive.namelist())


def test_the_packages_have_docs_libraries_and_licences():
    assert names_in("Heddle") >= {
        *(f"lib/{framework}/Heddle.{kind}" for framework in ("net8.0", "netstandard2.0") for kind in ("dll", "xml")),
        "runtimes/linux-x64/native/libheddle.so",
        "runtimes/win-x64/native/libheddle.dll",
        "licenses/Heddle.txt",
        "licenses/MinGW-w64.txt",
    }
    assert "licenses/LLVM.txt" in names_in("Heddle.CpuCompiler")


def test_the_readmes_example_runs_in_a_new_project(consumer):
    assert consumer.run("dotnet", "run").splitlines() == PRINTED


def test_so_does_the_guides(tmp_path):
    program, printed = example_in("docs/dotnet.md")
    assert Consumer(tmp_path, "Heddle", program).run("dotnet", "run").splitlines() == printed


def test_it_runs_where_it_is_published(consumer):
    shipped = consumer.publish("--runtime", "linux-x64", "--no-self-contained")
    assert consumer.run("dotnet", shipped / "App.dll").splitlines() == PRINTED


def test_a_net_framework_project_gets_the_native_libraries(consumer):
    consumer.target(NET48, NET48_ITEMS)
    shipped = consumer.publish()
    assert (shipped / "runtimes/win-x64/native/libheddle.dll").is_file()
    assert consumer.run("mono", shipped / "App.exe").splitlines() == PRINTED
