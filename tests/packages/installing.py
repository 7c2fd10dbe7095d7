"""Installing as users do it: outside the checkout, and with no variable of Heddle's."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
VERSION = (ROOT / "VERSION").read_text().strip()
# A build from source takes minutes, so the tests' are unoptimised and borrow the plug-in.
QUICKLY = {"CMAKE_BUILD_TYPE": "None", "HEDDLE_BUILD_CPU_PLUGIN": "OFF", "HEDDLE_JOIN_SOURCES": "ON"}
PLUGIN = ROOT / "build/lib/libheddle-cpu.so"


def run(*command, **variables):
    """pip keeps its settings."""
    hidden = "HEDDLE_LIBRARY", "HEDDLE_NVRTC", "HEDDLE_BUILD", "PYTHONPATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH"
    environment = {name: value for name, value in os.environ.items() if name not in hidden} | variables
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def git_url(folder):
    """Of the working tree, which may be ahead of its last commit."""
    for name in run("git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in ["init", "--initial-branch=main"], ["add", "."], ["commit", "--message", "A copy"]:
        run("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost", *command)
    return folder.as_uri()
