"""Runs clang-tidy on each source file of a build, except those that it has passed before with the same inputs."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Outside the checkout and keyed by content, like ccache's results, so that all checkouts share them.
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heddle-dev" / "tidy"
TIDY = "clang-tidy-19"
# The compiler's own warnings are the build's business.
QUIET = "-w"
# Most of the time goes to walking the libraries' code, so leave out the templates that are never used.
EXTRA_FLAGS = [QUIET, "-fdelayed-template-parsing"]


def output_of(command: list[str]) -> bytes:
    return subprocess.run(command, capture_output=True, check=False).stdout


def fingerprint(build: Path, source: str, command: str) -> str:
    """Covers the linter, its settings, the flags, and the text of the source with all that it includes."""
    compiler, *flags = shlex.split(command)
    del flags[flags.index("-o") : flags.index("-o") + 2]
    inputs = [
        output_of([TIDY, "--version"]),
        output_of([TIDY, "-p", str(build), "--dump-config", source]),
        " ".join([compiler, *flags, *EXTRA_FLAGS]).encode(),
        Path(source).read_bytes(),
        output_of(["clang-19", *flags, QUIET, "-E", "-frewrite-includes"]),
    ]
    return hashlib.sha256(b"\0".join(inputs).replace(bytes(ROOT), b"")).hexdigest()


def passes(build: Path, source: str, command: str) -> bool:
    mark = PASSES / fingerprint(build, source, command)
    if mark.exists():
        return True
    extra = [f"--extra-arg={flag}" for flag in EXTRA_FLAGS]
    run = subprocess.run([TIDY, "-p", build, "--quiet", *extra, source], capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout + run.stderr, end="", flush=True)
        return False
    # A file that was edited meanwhile may not be the one that passed.
    if mark.name == fingerprint(build, source, command):
        mark.touch()
    return True


def main(build: Path) -> int:
    entries = json.loads((build / "compile_commands.json").read_bytes())
    commands = {entry["file"]: entry["command"] for entry in entries if build not in Path(entry["file"]).parents}
    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda source: passes(build, source, commands[source]), commands))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} files are clean")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
