"""Several bands, files and columns of real data against their known answers."""

import json

import numpy as np
import pytest
import tifffile
from pytest import approx
from support import DATA, FAILURE, error_of, pixels_of, report, run, saved, translated

RASTERS = [
    "aerial_alpha.tif",
    "aerial_mask.tif",
    "int16_scale_offset.tif",
    "landsat7_6band.tif",
    "landsat7_rgb_tiled.tif",
    "wheat_5band.tif",
]
STACK = "yield_year2.tif+yield_year3.tif"
POINTS = "barley_points.csv"

each_scaling = pytest.mark.parametrize("scaling", ["raw", "standardised"])


@pytest.fixture
def stacks(expected):
    return json.loads((DATA / "expected.json").read_text())["stacks"]


def zone(inputs, facts, scaling, device, *options, scales=1, offsets=0):
    """The answers are on stored values, and the command takes and gives centres in the data's units."""
    start = saved(np.array(facts["raw"]["init"]) * scales + offsets, name="start.npy")
    options += ("--standardize",) * (scaling == "standardised")
    result = report("kmeans", *inputs, "--init", start, "--device", device, *options)
    assert (result["device"], result["method"], result["converged"]) == (device, "lloyd", True)
    return result | {"centres": (np.array(result["centres"]) - offsets) / scales}


def assert_meets(result, facts, scaling, cells, inertia_scale=1):
    """`cells` are the valid ones, as stored."""
    answer = facts[scaling]
    centres = np.array(answer["centres"])
    if scaling == "standardised":
        centres, inertia_scale = centres * cells.std(axis=0) + cells.mean(axis=0), 1
    assert result["valid"] == facts["valid"] == len(cells)
    assert result["counts"] == answer["counts"]
    assert result["centres"] == approx(centres, rel=1e-9)
    assert result["inertia"] == approx(answer["inertia"] * inertia_scale, rel=1e-9)


def valid_cells(names, facts):
    """Checks the written zones on the way."""
    zones = tifffile.imread("zones.tif")
    bands = np.dstack([pixels_of(DATA / name, "-mask", "none") for name in names])
    return bands[zones > 0][:, : facts["bands"]].astype("f8"), np.bincount(zones.ravel())[1:].tolist()


def test_every_answer_is_covered(expected, stacks):
    assert {name for name, facts in expected.items() if "multiband" in facts} == {*RASTERS, POINTS, "all_nodata.tif"}
    assert list(stacks) == [STACK]


@pytest.mark.gdal
@each_scaling
@pytest.mark.parametrize("name", [*RASTERS, STACK])
def test_rasters(name, scaling, device, expected, stacks):
    names = name.split("+")
    facts = stacks[name] if name == STACK else expected[name]["multiband"]
    scales, offsets = np.array(expected[names[0]].get("scales", 1)), np.array(expected[names[0]].get("offsets", 0))
    inputs = [DATA / one for one in names]
    result = zone(inputs, facts, scaling, device, "-o", "zones.tif", scales=scales, offsets=offsets)
    cells, counts = valid_cells(names, facts)
    assert counts == result["counts"]
    # The one raster with scales stores the same values in both bands, so scaling moves no cell to another zone.
    assert_meets(result, facts, scaling, cells, inertia_scale=np.mean(scales**2))


@pytest.mark.gdal
def test_stored_values_without_their_scales(device, expected):
    name = "int16_scale_offset.tif"
    facts = expected[name]["multiband"]
    plain = translated(DATA / name, "plain.tif", "-a_scale", 1, "-a_offset", 0)
    result = zone([plain], facts, "raw", device, "-o", "zones.tif")
    assert_meets(result, facts, "raw", valid_cells([name], facts)[0])


@pytest.mark.gdal
@pytest.mark.usefixtures("expected")
def test_no_cell_is_valid_in_every_band(device):
    assert "valid" in error_of(FAILURE, "kmeans", DATA / "all_nodata.tif", "-k", 5, "--device", device)


@pytest.mark.gdal
class TestYieldPoints:
    """Marked for the bundle that has the data."""

    @each_scaling
    def test_coordinates(self, scaling, device, expected):
        facts = expected[POINTS]["multiband"]
        result = zone([DATA / POINTS], facts, scaling, device, "--columns", "X,Y", "-o", "zones.csv")
        rows = np.loadtxt("zones.csv", delimiter=",", skiprows=1)
        assert_meets(result, facts, scaling, rows[:, :2])
        assert np.bincount(rows[:, 3].astype(int))[1:].tolist() == result["counts"]

    def test_outliers_bring_advice_that_works(self, device, expected):
        words = ["kmeans", DATA / POINTS, "--columns", "yield", "-k", 5, "--device", device]
        assert report(*words)["counts"] == expected[POINTS]["band1"]["optimal"]["counts"]
        advice = run(*words).stderr.split("add: ")[1].split()
        trimmed = report(*words, *advice)
        assert advice[0] == "--trim"
        assert trimmed["centres"][-1][0] < 10
        assert sum(trimmed["map_counts"]) == trimmed["valid"] + trimmed["trimmed"] == 7394
