"""Fails if a source file includes one that is not in a layer below its own. docs/architecture.md has the layers."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SEARCHED = (Path("include"), Path("src"), Path("plugins"))
C_HEADERS = ("include/heddle/heddle.h", "include/heddle/host_code.h")

# From the bottom up. Folders on one level do not use each other.
LIBRARY = (
    ("src/core",),
    ("src/cpu", "src/cuda"),
    ("src/monitor", "src/tuning"),
    ("src/algorithms/cells", "src/scenario"),
    ("src/algorithms/kmeans", "src/algorithms/reductions", "src/algorithms/zones"),
    ("src/abi",),
)
COMMAND = (
    ("cli/support",),
    ("cli/gdal",),
    ("cli/formats",),
    ("cli/launching", "cli/preview", "cli/tables", "cli/tracing", "cli/tuning"),
    ("cli/scenario", "cli/zoning"),
    ("cli/commands",),
    ("cli",),
)

# What each part may include beyond its own files and the C headers. The longest prefix counts.
MAY_USE: dict[str, tuple[str, ...]] = {
    "bindings/perl": (),
    "bindings/python": (),
    "examples": ("include",),
    "include": (),
    "plugins/cpu": (
        "src/core/error.hpp",
        "src/core/frontend.hpp",
        "src/core/record.hpp",
        "src/cpu/live_ranges.hpp",
        "src/cpu/plugin_interface.hpp",
    ),
    "plugins/cudart": (),
    "plugins/cupti": ("src/core/files.hpp", "src/cuda/site_packages.hpp"),
}
for stack, outside in (LIBRARY, ()), (COMMAND, ("include", "plugins/cupti/spool.hpp")):
    for height, level in enumerate(stack):
        MAY_USE |= dict.fromkeys(level, (*outside, *(folder for lower in stack[:height] for folder in lower)))

# Vendor types stay in their back end.
VENDOR_HEADERS = {"src/cuda/driver_api.hpp": "src/cuda", "src/cuda/nvml_api.hpp": "src/cuda"}


def part_of(file: Path) -> str | None:
    return max((part for part in MAY_USE if file.is_relative_to(part)), key=len, default=None)


def included_by(file: Path) -> Iterator[Path]:
    """The project's own files, found as the compiler finds them."""
    for name in re.findall(r'^\s*#\s*include ["<](?:embedded/)?(.*?)(?:\.inc)?[">]', file.read_text(), re.MULTILINE):
        places = (Path(os.path.normpath(Path(folder, name))) for folder in (*file.parents, *SEARCHED))
        if found := next((place for place in places if place.is_file()), None):
            yield found


def faults_of(file: Path) -> Iterator[str]:
    part = part_of(file)
    if part is None or (part == "cli" and file.parent != Path("cli")):
        yield f"{file}: its folder is in no layer. Give it one in tools/layers.py."
        return
    for used in included_by(file):
        is_below = part_of(used) in (part, *MAY_USE[part]) or str(used) in (*MAY_USE[part], *C_HEADERS)
        if not is_below or VENDOR_HEADERS.get(str(used), part) != part:
            yield f"{file}: {part} may not use {used}."


def main(files: list[Path]) -> int:
    faults = [fault for file in files for fault in faults_of(file)]
    print(*faults, f"layers: {len(faults)} faults in {len(files)} files", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
