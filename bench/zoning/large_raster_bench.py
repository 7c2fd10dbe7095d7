"""heddle kmeans on a tiled raster of 8 GB under a cap of 1 GB, beside a tenth of it and beside a run with no cap."""

import filecmp
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

WORK = "zoning a large raster"
BANDS = 4
ZONES = 5
PATCH = 1024
PATCH_BYTES = PATCH * PATCH * BANDS * 4
# In patches, across and down.
TENTH = (10, 5)
LARGE = (25, 20)
CAP = 10**9


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    answer: dict[str, object]


def write_patch(folder: Path) -> None:
    """Squares of five kinds of ground, with noise, as an ENVI file."""
    random = np.random.default_rng(1)
    kinds = np.kron(random.integers(0, ZONES, (PATCH // 32, PATCH // 32)), np.ones((32, 32), int))
    cells = random.uniform(0, 20, (BANDS, ZONES))[:, kinds] + random.normal(size=(BANDS, PATCH, PATCH))
    cells.astype("<f4").tofile(folder / "patch.bsq")
    header = f"ENVI\nsamples = {PATCH}\nlines = {PATCH}\nbands = {BANDS}\ndata type = 4\nbyte order = 0\n"
    (folder / "patch.hdr").write_text(header + "interleave = bsq\n")


def write_mosaic(folder: Path, across: int, down: int) -> None:
    """Both sizes repeat one patch, so that they are equally hard to cluster."""
    size = f'xSize="{PATCH}" ySize="{PATCH}"'
    bands = "".join(
        f'<VRTRasterBand dataType="Float32" band="{band}">'
        + "".join(
            f"<SimpleSource><SourceFilename>patch.bsq</SourceFilename><SourceBand>{band}</SourceBand>"
            f'<SrcRect xOff="0" yOff="0" {size}/><DstRect xOff="{x * PATCH}" yOff="{y * PATCH}" {size}/></SimpleSource>'
            for x in range(across)
            for y in range(down)
        )
        + "</VRTRasterBand>"
        for band in range(1, BANDS + 1)
    )
    mosaic = f'<VRTDataset rasterXSize="{across * PATCH}" rasterYSize="{down * PATCH}">{bands}</VRTDataset>'
    command = ["gdal_translate", "-q", "-co", "TILED=YES", "-co", "BIGTIFF=YES", "mosaic.vrt", "in.tif"]
    (folder / "mosaic.vrt").write_text(mosaic)
    subprocess.run(command, cwd=folder, check=True)
    os.sync()


def zone(folder: Path, output: str, *options: str, cap: int | None = None) -> Run:
    def limit() -> None:
        if cap:
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

    # CUDA reserves more addresses than the cap allows.
    command = ["heddle", "kmeans", "in.tif", "-k", str(ZONES), "-o", output, "--device", "cpu", "--json", *options]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, preexec_fn=limit) as process:
        printed = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"FAILED: {WORK}")
    seconds = time.perf_counter() - start
    report = json.loads(printed)
    keys = ("centres", "counts", "inertia", "iterations", "means", "deviations")
    return Run(seconds, usage.ru_maxrss * 1024, {key: report[key] for key in keys})


def measure(folder: Path, across: int, down: int) -> Run:
    size = across * down * PATCH_BYTES
    write_mosaic(folder, across, down)
    capped = zone(folder, "capped.tif", cap=CAP)
    has_room = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") > 2 * size
    free = zone(folder, "free.tif", "--memory", str(5 * size if has_room else 8 * CAP))
    if capped.answer != free.answer or not filecmp.cmp(folder / "capped.tif", folder / "free.tif", shallow=False):
        sys.exit(f"WRONG RESULT: {WORK}")
    print(
        f"{f'{WORK}, {size / 1e9:.2f} GB':<48} under a 1 GB cap {capped.seconds:.1f} s, "
        f"{capped.peak_bytes / 1e6:.0f} MB at most, {capped.answer['iterations']} iterations | "
        f"{'whole in memory' if has_room else 'with no cap'} {free.seconds:.1f} s | the same bytes"
    )
    return capped


def why_not(folder: Path) -> str | None:
    if not shutil.which("gdal_translate"):
        return "GDAL's programs (gdal-bin on Debian)"
    checks = json.loads(subprocess.run(["heddle", "doctor", "--device", "cpu", "--json"], capture_output=True).stdout)
    if not any(check["name"] == "GDAL" and check["ok"] for check in checks["checks"]):
        return "a heddle that was built with GDAL"
    needed = 1.2 * LARGE[0] * LARGE[1] * PATCH_BYTES
    if shutil.disk_usage(folder).free < needed:
        return f"{needed / 1e9:.0f} GB free in {folder.parent}, which TMPDIR can move"
    return None


def main() -> None:
    if len(sys.argv) > 1 and sys.argv[1] not in WORK:
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if lack := why_not(folder):
            print(f"Left out {WORK}: it needs {lack}.")
            return
        write_patch(folder)
        tenth = measure(folder, *TENTH)
        ratio = measure(folder, *LARGE).seconds / tenth.seconds
    print(
        f"{WORK + ', ten times the cells':<48} {ratio:.1f}x the time, target at most 12x: "
        f"{'met' if ratio <= 12 else 'NOT MET'}"
    )


if __name__ == "__main__":
    main()
