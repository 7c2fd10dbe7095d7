"""Running the command, and making and reading the files that it works on."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import tifffile

FAILURE = 1
WRONG_CALL = 2

DATA = Path(os.environ.get("HEDDLE_TEST_DATA") or Path(__file__).parents[3] / "shared" / "data").absolute()


def run(*words, status=0, env=None, program="heddle", **options):
    done = subprocess.run(
        [program, *map(str, words)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | (env or {}),
        timeout=600,
        **options,
    )
    assert done.returncode == status, f"{done.args}\n{done.stdout}\n{done.stderr}"
    return done


def start_afresh(folder, monkeypatch):
    """In that folder, and with none of the variables that change what Heddle does."""
    monkeypatch.chdir(folder)
    for name in ("HEDDLE_DEVICE", "HEDDLE_CHECK", "HEDDLE_PLAN", "HEDDLE_PLAN_MODE", "HEDDLE_TRACE"):
        monkeypatch.delenv(name, raising=False)


def report(*words, **options):
    return json.loads(run(*words, "--json", **options).stdout)


def error_of(status, *words, **options):
    """The message of a call that must fail, print no result and leave the current folder as it was."""
    before = folder_contents()
    done = run(*words, status=status, **options)
    assert done.stdout == ""
    assert folder_contents() == before
    return done.stderr


def stand_in(name):
    """The folder of a library that pretends to be NVIDIA's."""
    return Path(shutil.which("heddle")).resolve().parents[1] / "lib" / name


def folder_contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def saved(values, dtype=None, name="in.npy"):
    np.save(name, np.asarray(values, dtype))
    return name


def written(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def centres_of(result):
    return [centre for (centre,) in result["centres"]]


def translated(source, name, *options):
    run("-q", *options, source, name, program="gdal_translate")
    return name


def raster(cells, *options, name="in.tif"):
    """A GeoTIFF of `cells`, which are (height, width) or (bands, height, width), made with gdal_translate's options."""
    cells = np.asarray(cells)
    layout = {"planarconfig": "separate"} if cells.ndim == 3 else {}
    tifffile.imwrite("plain.tif", cells, photometric="minisblack", metadata=None, **layout)
    translated("plain.tif", name, *options)
    Path("plain.tif").unlink()
    return name


def gdalinfo(path):
    return json.loads(run("-json", path, program="gdalinfo").stdout)


def features_of(path, *options):
    return json.loads(run("-f", "GeoJSON", "/vsistdout/", path, *options, program="ogr2ogr").stdout)["features"]


def pixels_of(path, *options):
    """Decoded by GDAL, since tifffile alone knows few compressions."""
    pixels = tifffile.imread(translated(path, "decoded.tif", "-co", "INTERLEAVE=PIXEL", *options))
    for file in Path().glob("decoded.tif*"):
        file.unlink()
    return pixels


def plain_lloyd(values, centres, precision=0.0):
    """Centres and counts, for data on which no cluster empties."""
    values = np.asarray(values, np.float64)
    centres = np.sort(np.asarray(centres, np.float64))
    for _ in range(300):
        labels = np.abs(values[:, None] - centres).argmin(axis=1)
        counts = np.bincount(labels, minlength=len(centres))
        centres, before = np.bincount(labels, values) / counts, centres
        if np.abs(centres - before).sum() <= precision * np.abs(centres).sum():
            break
    return centres, counts.tolist()
