"""The command line as a whole, and devices, dot, doctor and install-nvrtc."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from support import FAILURE, WRONG_CALL, error_of, report, run, saved, written

COMMANDS = ["kmeans", "run", "compile", "scenario", "devices", "dot", "doctor", "install-nvrtc"]


class TestCommandLine:
    @pytest.mark.parametrize("command", COMMANDS)
    def test_help(self, command):
        assert command in run("--help").stdout
        shown = run(command, "--help").stdout
        assert f"heddle {command}" in shown
        assert "--json" in shown

    def test_version(self):
        assert run("--version").stdout.startswith("heddle 0.")

    def test_no_command_or_an_unknown_one(self):
        assert "kmeans" in error_of(WRONG_CALL)
        assert "kmean" in error_of(WRONG_CALL, "kmean")

    def test_common_options_may_come_first(self):
        assert json.loads(run("--json", "--device", "cpu", "devices").stdout)["device"] == "cpu"

    @pytest.mark.parametrize("words", ["kmeans in.npy -k 2 -o zones.npy", "dot 10", "devices"])
    def test_gpu_never_falls_back(self, no_gpu, words):
        saved([1, 2])
        assert "NVIDIA driver" in error_of(FAILURE, *words.split(), "--device", "gpu")
        assert "NVIDIA driver" in error_of(FAILURE, *words.split(), env={"HEDDLE_DEVICE": "gpu"})

    @pytest.mark.parametrize("words", ["compile k.cu --arch sm_90", "install-nvrtc --cuda 13 --dry-run", "doctor"])
    def test_every_command_refuses_a_device_that_is_none(self, words):
        assert "nonsense" in error_of(WRONG_CALL, *words.split(), "--device", "nonsense")

    def test_auto_tells_where_it_ran_and_why(self):
        result = report("kmeans", saved([1, 2]), "-k", 2)
        assert result["device"] == "cpu"
        assert result["reason"] in run("kmeans", "in.npy", "-k", 2).stdout

    def test_npy_needs_no_gdal(self, install_copy):
        program = install_copy("Program Files/Zoë's 数据")
        assert report("kmeans", saved([1, 2]), "-k", 1, program=program)["centres"] == [[1.5]]
        assert "libgdal-dev" in error_of(FAILURE, "kmeans", "in.tif", "-k", 1, program=program)
        (program.parents[1] / "lib/libheddle-gdal.so").write_text("damaged")
        assert "does not load" in error_of(FAILURE, "kmeans", "in.tif", "-k", 1, program=program)


def test_devices(device):
    result = report("devices", "--device", device)
    listed = {entry["id"]: entry for entry in result["devices"]}[device]
    assert result["device"] == device
    assert listed["units"] > 0
    assert listed["memory_bytes"] > 0
    assert listed["name"] in run("devices").stdout


class TestDot:
    @pytest.mark.parametrize("count", [0, 1, 511, 513])
    @pytest.mark.parametrize("dtype", ["f4", "f8"])
    def test_files(self, device, count, dtype):
        x = np.arange(count) + 2**20
        result = report("dot", saved(x, dtype, "x.npy"), saved(x % 7, dtype, "y.npy"), "--device", device)
        assert result["result"] == result[device[:3]]["result"] == int(x @ (x % 7))

    def test_side_by_side(self, device):
        rows = run("dot", "1e4", "--device", device).stdout.splitlines()
        assert "10000 float32" in rows[0]
        assert rows[2].split() == sorted({"cpu", device})
        assert [row.split()[0] for row in rows[4:7]] == ["result", "transfer", "kernel"]

    def test_a_length_is_read_exactly(self):
        for text in ("120", "120.0", "1.2e+2", "12000E-2"):
            assert report("dot", text, "--device", "cpu")["count"] == 120
        assert "whole number" in error_of(WRONG_CALL, "dot", 1, "--units", "1.00000000000000000001")

    def test_no_gpu_is_explained(self, no_gpu):
        assert "Only the CPU was timed" in run("dot", 10).stdout
        assert report("dot", 10)["gpu"] is None

    def test_operands_that_do_not_match(self):
        saved([1, 2, 3], "f4", "x.npy")
        assert "3" in error_of(WRONG_CALL, "dot", "x.npy", saved([1, 2], "f4"))
        assert "float64" in error_of(WRONG_CALL, "dot", "x.npy", saved([1, 2, 3], "f8"))
        assert "two .npy files" in error_of(WRONG_CALL, "dot", "x.npy")


def checks_of(result):
    return {check["name"]: check for check in result["checks"]}


class TestDoctor:
    def test_a_machine_with_no_gpu_is_healthy(self, no_gpu):
        result = report("doctor")
        shown = run("doctor").stdout
        assert result["healthy"]
        assert checks_of(result)["CPU built-in"]["ok"]
        for check in result["checks"]:
            assert check["ok"] or (check["problem"] and check["remedy"])
            assert all(text in shown for text in (check["name"], check["remedy"], *check["tried"]))

    def test_the_cpus_plugin_is_found_and_tried_or_its_remedy_given(self, no_gpu, install_copy):
        checks = checks_of(report("doctor"))
        assert checks["CPU compiler"]["ok"]
        assert checks["CPU launch"]["ok"]
        bare = report("doctor", program=install_copy("bare"))
        assert bare["healthy"]
        assert "libheddle-cpu.so" in checks_of(bare)["CPU compiler"]["remedy"]
        assert "CPU launch" not in checks_of(bare)

    def test_unless_a_gpu_is_asked_for(self, no_gpu):
        result = report("doctor", "--device", "gpu", status=FAILURE)
        assert not result["healthy"]
        assert not checks_of(result)["GPU launch"]["ok"]

    def test_a_broken_driver_is_not(self, monkeypatch, tmp_path):
        written("libcuda.so.1", "damaged")
        monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
        assert not report("doctor", status=FAILURE)["healthy"]
        assert report("doctor", "--device", "cpu")["healthy"]

    def test_a_missing_compiler(self, no_gpu, tmp_path):
        env = {"HEDDLE_NVRTC": str(tmp_path / "absent")}
        for told in (run("doctor", env=env).stdout, error_of(FAILURE, "compile", written("k.cu", ""), env=env)):
            assert env["HEDDLE_NVRTC"] in told
            assert "install-nvrtc" in told

    @pytest.mark.gdal
    def test_gdal_is_found(self):
        assert checks_of(report("doctor", "--device", "cpu"))["GDAL"]["found"].startswith("GDAL 3.")

    @pytest.mark.gpu
    def test_a_real_launch(self):
        assert checks_of(report("doctor"))["GPU launch"]["ok"]


class TestInstallNvrtc:
    @pytest.fixture(autouse=True)
    def own_folders(self, monkeypatch, tmp_path):
        """Only the command and what `use_pip` puts there are on the path, so nothing is fetched."""
        Path("bin").mkdir()
        Path("bin/heddle").symlink_to(shutil.which("heddle"))
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "Zoë's $data"))

    def use_pip(self, marker, status=0):
        script = (
            f"#!{sys.executable}\n"
            "import json, pathlib, sys\n"
            "target = pathlib.Path(sys.argv[sys.argv.index('--target') + 1])\n"
            "target.mkdir(exist_ok=True)\n"
            f"(target / '{marker}').write_text(json.dumps(sys.argv))\n"
            "print('Collecting')\n"
            f"sys.exit({status})\n"
        )
        Path(written("bin/pip", script)).chmod(0o755)

    def test_the_wheels_suit_the_driver(self):
        old, new = (report("install-nvrtc", "--cuda", version, "--dry-run") for version in ("12.4", "13"))
        assert any(package.startswith("nvidia-cuda-nvrtc-cu12") for package in old["packages"])
        assert not any("cu12" in package for package in new["packages"])
        assert not Path(new["folder"]).exists()

    def test_an_install_replaces_the_last(self, tmp_path):
        for marker in ("first", "second"):
            self.use_pip(marker)
            result = report("install-nvrtc", "--cuda", "13.0")
        folder = Path(result["folder"])
        assert folder.is_relative_to(tmp_path)
        assert list(folder.parent.iterdir()) == [folder]
        assert [path.name for path in folder.iterdir()] == ["second"]
        assert set(result["packages"]) <= set(json.loads((folder / "second").read_text()))

    def test_a_failure_keeps_the_last(self):
        self.use_pip("first")
        run("install-nvrtc", "--cuda", "13.0")
        self.use_pip("half", status=1)
        assert "unchanged" in error_of(FAILURE, "install-nvrtc", "--cuda", "13.0")

    def test_no_pip(self):
        assert "python3-pip" in error_of(FAILURE, "install-nvrtc", "--cuda", "13.0")

    def test_a_version_that_no_usable_driver_has(self):
        assert "driver for CUDA 12.0" in error_of(WRONG_CALL, "install-nvrtc", "--cuda", "11.8")

    @pytest.mark.parametrize("version", ["twelve", "0", "12.400", ""])
    def test_a_wrong_version(self, version):
        assert "12.4" in error_of(WRONG_CALL, "install-nvrtc", "--cuda", version)
