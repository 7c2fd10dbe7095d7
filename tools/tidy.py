"""Runs clang-tidy on each source file of the builds, except those that it has passed before with the same inputs."""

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
SCOPE_SOURCE = ROOT / "tools" / "tidy_scope.cpp"


def output_of(command: list[str]) -> bytes:
    return subprocess.run(command, capture_output=True, check=False).stdout


def flags_of(command: str) -> list[str]:
    """Leaves out the precompiled header, so that an #include which it hides the lack of is an error here."""
    compiler, *flags = shlex.split(command)
    if "mingw" in compiler:
        only_gccs = ("-Wa,", "-fno-keep-inline-dllexport")
        flags = ["--target=x86_64-w64-mingw32", *(flag for flag in flags if not flag.startswith(only_gccs))]
    for option in ("-o", "-c", "-include"):
        if option in flags:
            del flags[flags.index(option) : flags.index(option) + 2]
    flags = [flag for flag in flags if "pch" not in flag or not flag.startswith(("-W", "-f"))]
    # The compiler's own warnings are the build's business, and templates that are never used need not be parsed.
    return [*flags, "-w", "-fdelayed-template-parsing"]


def fingerprint(linter: bytes, source: str, flags: list[str]) -> str:
    """Covers the linter, its settings, the flags, and the text of the source with all that it includes."""
    settings = [folder / ".clang-tidy" for folder in Path(source).parents if folder.is_relative_to(ROOT)]
    inputs = [
        linter,
        *(file.read_bytes() for file in settings if file.exists()),
        " ".join(flags).encode(),
        Path(source).read_bytes(),
        output_of(["clang-19", *flags, "-E", "-frewrite-includes", source]),
    ]
    return hashlib.sha256(b"\0".join(inputs).replace(bytes(ROOT), b"")).hexdigest()


def passes(build: Path, linter: bytes, source: str, flags: list[str]) -> bool:
    mark = PASSES / fingerprint(linter, source, flags)
    if mark.exists():
        return True
    command = [TIDY, "--quiet", f"--load={build}/tools/libtidy-scope.so", source, "--", *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout + run.stderr, end="", flush=True)
        return False
    # A file that was edited meanwhile may not be the one that passed.
    if mark.name == fingerprint(linter, source, flags):
        mark.touch()
    return True


def main(builds: list[Path]) -> int:
    """A file that several builds have is checked as the first one compiles it."""
    build = builds[0]
    entries = [entry for one in builds[::-1] for entry in json.loads((one / "compile_commands.json").read_bytes())]
    flags = {entry["file"]: flags_of(entry["command"]) for entry in entries if build not in Path(entry["file"]).parents}
    linter = output_of([TIDY, "--version"]) + SCOPE_SOURCE.read_bytes()
    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda source: passes(build, linter, source, flags[source]), flags))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} files are clean")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
