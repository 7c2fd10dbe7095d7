"""A Windows under Wine. `./dev test windows` names the build in HEDDLE_WINDOWS_BUILD, and NVIDIA's wheels lie in it."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

BUILD = Path(os.environ["HEDDLE_WINDOWS_BUILD"])
# No code page has all of these, and UTF-16 takes two units for the last.
AWKWARD = "Zoë's 数据 🌾"


@dataclass
class Windows:
    """The program and the library are in `app`, and run in the folder `work`."""

    drive: Path
    home: Path
    environment: dict[str, str]

    def name(self, path):
        return "C:\\" + str(path.relative_to(self.drive)).replace("/", "\\")

    def start(self, *arguments, program="user.exe", **variables):
        def text(value):
            return self.name(value) if isinstance(value, Path) else value

        return subprocess.Popen(
            ["wine", text(self.home / "app" / program), *map(text, arguments)],
            cwd=self.home / "work",
            env=self.environment | {name: text(value) for name, value in variables.items()},
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def finish(self, process):
        try:
            output = process.communicate(timeout=300)[0]
        finally:
            process.kill()
        assert process.returncode == 0, output
        return output

    def run(self, *arguments, **variables):
        return self.finish(self.start(*arguments, **variables))

    def install(self, *stand_ins):
        for name in stand_ins:
            shutil.copy(BUILD / "stand-ins" / name, self.drive / "windows/system32")


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The environment of a fresh Wine, which has no display, add-ons or crash dialog."""
    prefix = tmp_path_factory.mktemp("wine")
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(prefix),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    }
    subprocess.run(["wineserver", "--persistent"], env=environment, check=True)
    try:
        subprocess.run(["wine", "wineboot", "--init"], env=environment, check=True, timeout=600)
        yield environment
    finally:
        subprocess.run(["wineserver", "--kill"], env=environment, check=False)
        subprocess.run(["wineserver", "--wait"], env=environment, check=False)


@pytest.fixture
def windows(wine, tmp_path):
    drive = Path(wine["WINEPREFIX"]) / "drive_c"
    home = drive / "Program Files" / AWKWARD / tmp_path.name
    shutil.copytree(BUILD / "bin", home / "app")
    (home / "work").mkdir()
    for stand_in in (BUILD / "stand-ins").glob("*.dll"):
        (drive / "windows/system32" / stand_in.name).unlink(missing_ok=True)
    windows = Windows(drive, home, dict(wine))
    windows.environment["HEDDLE_CACHE_DIR"] = windows.name(home / "cache")
    return windows
