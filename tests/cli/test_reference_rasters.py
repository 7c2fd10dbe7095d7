"""Real rasters against their known answers."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from pytest import approx
from support import DATA, FAILURE, WRONG_CALL, centres_of, error_of, gdalinfo, pixels_of, plain_lloyd, report, run

pytestmark = pytest.mark.gdal

VARIED = [
    "aerial_alpha.tif",
    "aerial_mask.tif",
    "dem.asc",
    "europa_bigtiff.tif",
    "int16_scale_offset.tif",
    "landsat7_6band.tif",
    "landsat7_rgb_tiled.tif",
    "nz_elev_nan.tif",
    "uint16_predictor.tif",
    "wheat_5band.tif",
    "wheat_yield.tif",
    "yield_year2.tif",
    "yield_year3.tif",
]


def zone(name, device, *options):
    return report("kmeans", DATA / name, "-k", 5, "--bands", 1, "--device", device, *options)


def first_band(name):
    return pixels_of(DATA / name, "-b", 1, "-mask", "none", "--config", "AAIGRID_DATATYPE", "Float64")


def even_start(band):
    return band["min"] + (np.arange(5) + 0.5) * (band["max"] - band["min"]) / 5


def scale_and_offset(facts):
    return facts.get("scales", [1])[0], facts.get("offsets", [0])[0]


def test_every_raster_is_covered(expected):
    rasters = {name for name, facts in expected.items() if "width" in facts}
    assert rasters == {*VARIED, "two_values.tif", "all_nodata.tif"}


@pytest.mark.parametrize("name", [*VARIED, "two_values.tif"])
def test_optimum_and_its_geotiff(name, device, expected):
    facts = expected[name]
    optimum = facts["band1"]["optimal"]
    scale, offset = scale_and_offset(facts)
    result = zone(name, device, "-o", "zones.tif")

    assert (result["device"], result["method"]) == (device, "optimal")
    assert result["valid"] == facts["band1"]["valid"]
    assert result["counts"] == optimum["counts"]
    assert centres_of(result) == approx([centre * scale + offset for centre in optimum["centres"]], rel=1e-12)
    assert [high for _, high in result["ranges"]] == approx([b * scale + offset for b in optimum["upper_bounds"]])
    assert result["inertia"] == approx(optimum["inertia"] * scale**2, rel=1e-9)

    zones = tifffile.imread("zones.tif")
    assert zones.shape == (facts["height"], facts["width"])
    assert np.bincount(zones.ravel()).tolist() == [zones.size - result["valid"], *optimum["counts"]]
    cells = first_band(name)
    assert (zones[zones > 0] == 1 + np.searchsorted(optimum["upper_bounds"], cells[zones > 0])).all()
    if facts["nodata"] is not None:
        assert ((zones == 0) == (np.isnan(cells) | (cells == cells.dtype.type(facts["nodata"])))).all()

    given, made = gdalinfo(DATA / name), gdalinfo("zones.tif")
    assert made["geoTransform"] == given["geoTransform"] == approx(facts["geotransform"])
    assert made.get("coordinateSystem") == given.get("coordinateSystem")


@pytest.mark.parametrize("name", VARIED)
def test_lloyd_from_an_even_start(name, device, expected):
    facts = expected[name]
    band = facts["band1"]
    scale, offset = scale_and_offset(facts)
    result = zone(name, device, "--method", "lloyd", "-o", "zones.npy")

    assert (result["device"], result["method"], result["converged"]) == (device, "lloyd", True)
    ratio = result["inertia"] / scale**2 / band["optimal"]["inertia"]
    assert ratio == approx(band["ratio_to_optimal"]["even_start_converged"]["ratio"], abs=1e-6)

    centres, counts = plain_lloyd(first_band(name)[np.load("zones.npy") > 0], even_start(band))
    assert result["counts"] == counts
    assert centres_of(result) == approx(centres * scale + offset, rel=1e-9)


@pytest.mark.parametrize("name", ["wheat_yield.tif", "dem.asc", "uint16_predictor.tif"])
def test_lloyd_stops_early_at_a_precision(name, device, expected):
    band = expected[name]["band1"]
    result = zone(name, device, "--precision", 0.001, "-o", "zones.npy")
    assert result["iterations"] == band["ratio_to_optimal"]["even_start_precision_0_001"]["iterations"]

    cells = first_band(name)[np.load("zones.npy") > 0]
    centres, _ = plain_lloyd(cells, even_start(band), precision=0.001)
    assert centres_of(result) == approx(centres, rel=1e-9)
    # Each cell goes to the nearest of the final centres. The ratio in expected.json is from before that step.
    assert result["inertia"] == approx(((cells[:, None] - centres) ** 2).min(axis=1).sum(), rel=1e-9)


def test_yield_points_with_outliers(device, expected):
    np.save("points.npy", np.loadtxt(DATA / "barley_points.csv", delimiter=",", skiprows=1))
    result = report("kmeans", "points.npy", "-k", 5, "--bands", 3, "--device", device)
    assert result["counts"] == expected["barley_points.csv"]["band1"]["optimal"]["counts"]


@pytest.mark.usefixtures("expected")
class TestKnownRasters:
    def test_no_valid_cell(self, device):
        words = ["kmeans", DATA / "all_nodata.tif", "-k", 5, "--bands", 1, "--device", device, "-o", "zones.tif"]
        assert "valid" in error_of(FAILURE, *words)

    def test_scattered_points_are_no_raster(self):
        assert "regular grid" in error_of(FAILURE, "kmeans", DATA / "barley_points.csv", "-k", 5)

    def test_a_band_that_is_not_there_lists_those_that_are(self):
        message = error_of(WRONG_CALL, "kmeans", DATA / "aerial_alpha.tif", "-k", 5, "--bands", 5)
        assert "--bands" in message
        assert "2: Green" in message

    def test_each_band_has_its_own_scale(self):
        path = DATA / "int16_scale_offset.tif"
        cells = pixels_of(path, "-b", 2)
        result = report("kmeans", path, "-k", 1, "--bands", 2)
        assert centres_of(result) == approx([cells[cells != 0].mean() * 0.001 + 2000], rel=1e-12)

    def test_table_of_the_wheat_field(self):
        lines = run("kmeans", DATA / "wheat_yield.tif", "-k", 5).stdout.splitlines()
        assert lines[0].split() == ["zone", "range", "centre", "cells", "share", "area", "(ha)"]
        assert "5 zones, 5982 cells, 59.82 ha; 6558 cells with no data." in lines

    @pytest.mark.gpu
    @pytest.mark.parametrize("method", ["optimal", "lloyd"])
    def test_cpu_and_gpu_write_the_same_files(self, method):
        results = [
            zone("yield_year3.tif", name, "--method", method, "-o", f"{name}.tif", "--preview", f"{name}.png")
            for name in ("cpu", "gpu")
        ]
        for key in ("centres", "counts", "inertia"):
            assert results[0][key] == results[1][key]
        for extension in ("tif", "png"):
            assert Path(f"cpu.{extension}").read_bytes() == Path(f"gpu.{extension}").read_bytes()
