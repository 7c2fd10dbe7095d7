"""Zones that a machine can drive: smoothing, patches and polygons."""

import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from pytest import approx
from support import FAILURE, WRONG_CALL, error_of, features_of, raster, report, run, translated, written

pytestmark = pytest.mark.gdal

UTM = ("-a_srs", "EPSG:32615", "-a_ullr", 500_000, 4_000_080, 500_120, 4_000_000)
HALVES = np.repeat([[1] * 6 + [2] * 6], 8, axis=0)


def speckled():
    """Two halves, with a speck and a patch of six cells in the left one, and a hole in the right."""
    cells = np.where(HALVES == 1, 1, 9).astype("u1")
    cells[1, 1] = cells[4:7, 2:4] = 10
    cells[4, 9] = 0
    return cells


@pytest.fixture
def zone():
    return ["kmeans", raster(speckled(), "-a_nodata", 0, *UTM), "-k", 2]


@pytest.mark.parametrize(
    ("options", "changed"),
    [("--min-patch 6", 1), ("--min-patch 7", 7), ("--min-patch 0.06ha", 1), ("--min-patch 0.07ha", 7)],
)
def test_small_patches_are_merged(zone, options, changed):
    result = report(*zone, *options.split(), "-o", "zones.tif")
    zones = tifffile.imread("zones.tif")
    assert (result["changed"], result["counts"]) == (changed, [41, 54])
    assert result["map_counts"] == np.bincount(zones.ravel())[1:].tolist() == [41 + changed, 54 - changed]
    assert result["areas"] == approx([count / 100 for count in result["map_counts"]])
    assert result["means"] == [[approx(speckled()[zones == number].mean())] for number in (1, 2)]
    assert result["deviations"] == [[approx(speckled()[zones == number].std())] for number in (1, 2)]


def test_smoothing_keeps_no_data(zone):
    run(*zone, "--smooth", 1, "-o", "zones.tif")
    zones = tifffile.imread("zones.tif")
    assert (zones[1, 1], zones[4, 9], zones[5, 2]) == (1, 0, 2)


@pytest.mark.parametrize("extension", ["gpkg", "shp", "geojson", "fgb", "kml"])
def test_polygons_in_the_format_of_the_name(zone, extension):
    result = report(*zone, "--polygons", f"zones.{extension}")
    features = features_of(f"zones.{extension}", "-t_srs", "EPSG:32615", "-nlt", "MULTIPOLYGON")
    for index, feature in enumerate(sorted(features, key=lambda one: one["properties"]["zone"])):
        values = feature["properties"]
        assert (values["zone"], int(values["cells"])) == (index + 1, result["counts"][index])
        assert (values["mean_1"], values["sd_1"]) == approx((*result["means"][index], *result["deviations"][index]))
        area = 0
        for polygon in feature["geometry"]["coordinates"]:
            for number, ring in enumerate(polygon):
                x, y = (np.array(ring)[:, :2] - [500_000, 4_000_000]).T
                assert x.min() > -1e-3 < y.min()
                area += abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 * (-1 if number else 1)
        assert area / 1e4 == approx(values["area_ha"]) == result["areas"][index]
    assert len(features) == 2


def test_polygons_as_text(zone):
    assert run(*zone, "--polygons", "zones.csv").stderr == ""
    assert Path("zones.csv").read_text().startswith('WKT,zone,cells,area_ha,mean_1,sd_1\n"MULTIPOLYGON')


def test_geojson_is_in_degrees_where_the_crs_has_no_code():
    source = raster(HALVES, "-a_srs", "+proj=laea +lat_0=50 +lon_0=10", "-a_ullr", 0, 80, 120, 0)
    run("kmeans", source, "-k", 2, "--polygons", "zones.geojson")
    feature = json.loads(Path("zones.geojson").read_text())["features"][0]
    assert feature["geometry"]["coordinates"][0][0][0] == approx([10, 50], abs=0.01)


def test_a_shapefile_takes_its_old_index_along(zone):
    written("zones.qix", "last year's")
    run(*zone, "--polygons", "zones.shp")
    assert sorted(path.suffix for path in Path().glob("zones.*")) == [".cpg", ".dbf", ".prj", ".shp", ".shx"]


def test_a_geopackage_takes_its_old_log_along(zone):
    written("zones.gpkg-wal", "last year's")
    run(*zone, "--polygons", "zones.gpkg")
    assert [path.name for path in Path().glob("zones.*")] == ["zones.gpkg"]


def test_a_shapefile_in_capitals(zone):
    run(*zone, "--polygons", "ZONES.SHP")
    assert sorted(path.suffix for path in Path().glob("ZONES.*")) == [".CPG", ".DBF", ".PRJ", ".SHP", ".SHX"]
    assert len(features_of("ZONES.SHP")) == 2


def test_only_the_files_of_the_name_are_touched(zone):
    assert "also writes" in error_of(FAILURE, "kmeans", translated("in.tif", "a.asc"), "-k", 2, "--polygons", "a.dbf")
    run(*zone, "--polygons", "zones.tab")
    run(*zone, "--polygons", "zones.mif")
    assert len(features_of("zones.tab")) == len(features_of("zones.mif")) == 2


@pytest.mark.parametrize("name", ["zones.kml", "zones.geojsonl"])
def test_a_format_in_degrees_needs_a_crs(name):
    assert "no CRS" in error_of(FAILURE, "kmeans", raster(HALVES, *UTM[2:]), "-k", 2, "--polygons", name)


def test_zones_that_vanish_are_told_of(zone):
    assert run(*zone, "--min-patch", 7).stderr == ""
    assert "only 1 of the 2 zones" in run(*zone, "--min-patch", 90).stderr


def test_a_shapefile_spares_the_inputs_crs(zone):
    message = error_of(WRONG_CALL, "kmeans", translated("in.tif", "field.asc"), "-k", 2, "--polygons", "field.shp")
    assert 'replace the input "field.prj"' in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--polygons zones.doc", ".gpkg"),
        ("--polygons zones.xlsx", ".gpkg"),
        ("--polygons zones.json --save-model zones.json", "replace the output"),
        ("--min-patch 0.5", "0.5ha"),
        ("--min-patch=-1ha", "0 ha"),
        ("--min-patch 1ha", "in cells"),
    ],
)
def test_a_wrong_call(options, cause):
    assert cause in error_of(WRONG_CALL, "kmeans", raster(HALVES), "-k", 2, *options.split())
