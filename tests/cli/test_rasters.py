"""What heddle kmeans reads from rasters, and the GeoTIFF and picture that it makes."""

import gzip
import math
from pathlib import Path

import numpy as np
import pytest
import tifffile
from pytest import approx
from support import (
    FAILURE,
    WRONG_CALL,
    centres_of,
    error_of,
    gdalinfo,
    pixels_of,
    raster,
    report,
    run,
    translated,
    written,
)

pytestmark = pytest.mark.gdal

CELLS = np.array([[1, 2, 0], [9, 10, 0]], "u1")
ZONES = [[1, 1, 0], [2, 2, 0]]
UTM = ("-a_srs", "EPSG:32615", "-a_ullr", 500_000, 4_000_020, 500_030, 4_000_000)


def zones_of(path, *options):
    run("kmeans", path, "-k", 2, "-o", "zones.tif", *options)
    return tifffile.imread("zones.tif").tolist()


class TestReading:
    @pytest.mark.parametrize("name", ["Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "Float32", "Float64"])
    def test_types(self, name):
        assert zones_of(raster(CELLS, "-ot", name, "-a_nodata", 0)) == ZONES

    def test_signed_bytes(self):
        tifffile.imwrite("in.tif", np.array([[-100, -99], [1, 2]], "i1"))
        assert centres_of(report("kmeans", "in.tif", "-k", 2)) == [-99.5, 1.5]

    @pytest.mark.parametrize("name", ["in.img", "in.nc", "in.png", "in.vrt", "in.bil", "in.asc"])
    def test_other_formats(self, name):
        source = raster(CELLS, "-a_nodata", 0, *UTM)
        assert zones_of(translated(source, name)) == ZONES
        assert gdalinfo("zones.tif")["geoTransform"] == [500_000, 10, 0, 4_000_020, 0, -10]

    def test_nodata_and_alpha_both_count(self):
        alpha = np.array([[255, 1, 255], [255, 255, 0]], "u1")
        cells = np.array([[1, 2, 0], [9, 10, 77]], "u1")
        assert zones_of(raster([cells, alpha], "-colorinterp", "gray,alpha", "-a_nodata", 0)) == ZONES

    def test_a_mask_beside_the_file(self):
        both = raster([CELLS + 1, np.where(CELLS, 255, 0).astype("u1")], name="both.tif")
        options = ("-b", 1, "-mask", 2, "--config", "GDAL_TIFF_INTERNAL_MASK", "NO")
        assert zones_of(translated(both, "in.tif", *options)) == ZONES

    def test_nodata_on_the_command_line_replaces_the_files(self):
        words = ["kmeans", raster(CELLS, "-a_nodata", 10), "-k", 2, "--nodata", 0]
        assert "replaces" in run(*words).stderr
        assert report(*words)["centres"] == [[1.5], [9.5]]

    def test_a_negative_scale_keeps_zone_one_lowest(self, device):
        path = raster(CELLS, "-a_nodata", 0, "-a_scale", -2, "-a_offset", 100)
        result = report("kmeans", path, "-k", 2, "--device", device)
        assert (result["centres"], result["ranges"], result["inertia"]) == ([[81], [97]], [[80, 82], [96, 98]], 4)
        assert zones_of(path, "--device", device) == [[2, 2, 0], [1, 1, 0]]

    def test_a_raster_of_many_strips(self):
        cells = np.random.default_rng(1).choice(np.array([1, 2, 9, 10], "u1"), (2100, 2100))
        alpha = np.random.default_rng(2).integers(0, 2, cells.shape, "u1")
        zones = zones_of(raster([cells, alpha], "-colorinterp", "gray,alpha"))
        assert (zones == alpha * (1 + (cells > 5))).all()

    def test_a_truncated_file(self):
        whole = Path(raster(np.arange(90_000, dtype="f4").reshape(300, 300))).read_bytes()
        message = error_of(FAILURE, "kmeans", written("cut.tif", whole[:-50_000]), "-k", 2, "-o", "zones.tif")
        assert 'Cannot read "cut.tif"' in message

    @pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("<html></html>", "not recognized")])
    def test_no_raster(self, text, cause):
        assert cause in error_of(FAILURE, "kmeans", written("in.tif", text), "-k", 2)

    def test_a_missing_file_and_a_folder(self):
        assert "No such file" in error_of(FAILURE, "kmeans", "absent.tif", "-k", 2)
        assert "folder" in error_of(FAILURE, "kmeans", ".", "-k", 2)

    def test_complex_cells_have_a_remedy_that_works(self):
        path = raster(CELLS, "-ot", "CFloat32")
        name = error_of(FAILURE, "kmeans", path, "-k", 2).split("'")[1]
        assert zones_of(name, "--nodata", 0) == ZONES

    def test_subdatasets_are_listed(self):
        path = translated(raster([CELLS * 0, CELLS], "-a_nodata", 0, *UTM), "in.nc")
        assert zones_of(error_of(FAILURE, "kmeans", path, "-k", 2).split("'")[3]) == ZONES


HEADER = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -9999\n"
GRID = HEADER + "1.25 2.25 -9999\n9.1 10.1 -9999\n"
GRASS_HEADER = "north: 20\nsouth: 0\neast: 30\nwest: 0\nrows: 2\ncols: 3\n"


class TestTextGrids:
    @pytest.mark.parametrize(
        "text",
        [
            GRID,
            GRID.replace("\n", "\r\n"),
            GRID.replace("\n", "\r"),
            GRID.replace(" ", "\t"),
            GRID.replace("\n", " \n\n"),
            GRID.replace(".", ","),
            GRID.upper(),
            GRID.rstrip(),
            GRID + "\x1a",
            GRID.replace("-9999", "nan"),
            GRID.replace("-9999", "-3.4028234663852886e+38"),
            HEADER + "1.25 2.25 NA\n9.1 10.1 NaN\n",
            HEADER + "+1.25 225E-2\n-9999.0 9.1\n10.1 -9999\n",
            GRASS_HEADER + "null: *\n1.25 2.25 *\n9.1 10.1 *\n",
        ],
    )
    def test_as_people_save_them(self, text):
        result = report("kmeans", written("in.asc", text), "-k", 2)
        assert result["ranges"] == [[1.25, 2.25], [9.1, 10.1]]
        assert result["areas"] == [200, 200]

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            (GRID.replace("10.1", "1O.1"), 'line 8 has "1O.1"'),
            (GRID.replace("10.1", "10,1"), 'line 8 has "10,1"'),
            (HEADER + "1 2 1,200\n9 10 5\n", "thousands"),
            (GRID.replace("xllcorner 0", "xllcorner 500,000"), 'line 3 has "500,000"'),
            (HEADER + "1,2,3\n9,10,5\n", 'line 7 has "1,2,3"'),
            (GRID.replace("cellsize 10", "cellsize 10m"), 'line 5 has "10m"'),
            (GRID.replace("9.1 ", ""), "has 5"),
            (GRID + "4 5 6\n", "has 9"),
            (GRID + "Total 22.7\n", 'line 9 has "Total"'),
            ("Yield 2009\n" + GRID, "ncols"),
            ("\ufeff" + GRID, "byte-order mark"),
            (GRID.encode("utf-16"), "byte-order mark"),
        ],
    )
    def test_a_flaw_is_named(self, text, cause):
        assert cause in error_of(FAILURE, "kmeans", written("in.asc", text), "-k", 2)


TABLE = "x,y,z\n0,10,1.25\n10,10,2.25\n20,10,2\n0,0,9.5\n10,0,1000.5\n20,0,1001\n"


class TestTables:
    @pytest.mark.parametrize(
        "text",
        [
            TABLE,
            TABLE.replace("\n", "\r\n"),
            TABLE.replace(",", ", "),
            TABLE.replace(",", " ").removeprefix("x y z\n"),
            TABLE.replace(",", ";").replace(".", ","),
            TABLE.replace(",", "\t").replace(".", ","),
            TABLE.replace("x,y,z", '"Easting","Northing","Yield"'),
        ],
    )
    def test_as_people_save_them(self, text):
        assert report("kmeans", written("in.xyz", text), "-k", 2)["ranges"] == [[1.25, 9.5], [1000.5, 1001]]

    @pytest.mark.parametrize("value", ["n/a", "#DIV/0!", '"1,000.5"', "1,000.5", "1 000.5", "about 1000.5"])
    def test_a_value_that_gdal_would_misread(self, value):
        assert "line 6" in error_of(FAILURE, "kmeans", written("in.xyz", TABLE.replace("1000.5", value)), "-k", 2)

    def table(self, heading, row, cells=range(12)):
        rows = [row.format(x=500 + cell % 4 * 10, y=90 - cell // 4 * 10, v=cell % 3) for cell in cells]
        return written("in.csv", "\n".join([heading, *rows, ""]))

    @pytest.mark.parametrize(
        ("heading", "row", "cause"),
        [
            ("lon,lat,yield,altitude", "{x},{y},{v},150", "lon, lat, yield, altitude"),
            ("x,y,moisture,yield", "{x},{y},15,{v}", "x, y, moisture, yield"),
            ("x y moisture yield", "{x} {y} 15 {v}", "three numbers"),
            ("x,y,z", "{x},{y},1,50{v}", "thousands"),
            ("x y z", "{x} {y} 1 50{v}", "thousands"),
            ("x;y;z", "{x};{y};1,50{v}", "thousands"),
            ("x,y,z", "{x},{y},{v},5", "decimal comma"),
        ],
    )
    def test_a_flaw_in_every_row(self, heading, row, cause):
        assert cause in error_of(FAILURE, "kmeans", self.table(heading, row), "-k", 2)

    def test_absent_rows_are_no_data_and_zeros_are_not(self):
        source = self.table("x,y,z", "{x},{y},{v}", [cell for cell in range(12) if cell not in (5, 6)])
        run("kmeans", source, "-k", 3, "-o", "zones.npy")
        assert np.load("zones.npy").tolist() == [[1, 2, 3, 1], [2, 0, 0, 2], [3, 1, 2, 3]]

    def test_values_keep_their_digits_in_any_column(self):
        result = report("kmeans", self.table("z,x,y", "10000000{v}.5,{x},{y}"), "-k", 3)
        assert result["centres"] == [[100000000.5], [100000001.5], [100000002.5]]

    def test_packed_with_gzip(self):
        assert report("kmeans", written("in.xyz.gz", gzip.compress(TABLE.encode())), "-k", 2)["counts"] == [4, 2]

    def test_points_between_thousands(self):
        text = TABLE.replace(",", ";").replace(".", ",").replace("1000", "1.000")
        assert "line 6" in error_of(FAILURE, "kmeans", written("in.xyz", text), "-k", 2)


class TestAreas:
    def hectares(self, cells, *georeferencing):
        result = report("kmeans", raster(cells, "-a_nodata", 0, *georeferencing), "-k", 2)
        assert result["area_unit"] == "ha"
        return result["areas"]

    def test_metres(self):
        assert self.hectares(CELLS, *UTM) == [0.02, 0.02]

    def test_feet(self):
        corners = (6_561_000, 1_640_200, 6_561_300, 1_640_000)
        assert self.hectares(CELLS, "-a_srs", "EPSG:2227", "-a_ullr", *corners) == approx([2 * 30.48006**2 / 1e4] * 2)

    def test_degrees(self):
        cells = np.ones((180, 360), "u1")
        cells[60:120] = 2
        sphere = 4 * math.pi * 6_371_000**2 / 1e4
        areas = self.hectares(cells, "-a_srs", "+proj=longlat +R=6371000", "-a_ullr", -180, 90, 180, -90)
        assert areas == approx([sphere / 2, sphere / 2], rel=1e-4)

    def test_mercator_is_measured_on_the_ground(self):
        sixty_north = 8_399_738
        areas = self.hectares(CELLS, "-a_srs", "EPSG:3857", "-a_ullr", 0, sixty_north + 200, 300, sixty_north)
        assert areas == approx([0.5, 0.5], rel=5e-3)

    def test_unknown_units_are_not_called_hectares(self):
        result = report("kmeans", raster(CELLS, "-a_nodata", 0, "-a_ullr", 0, 20, 30, 0), "-k", 2)
        assert (result["areas"], result["area_unit"]) == ([200, 200], "map units squared")

    def test_no_georeferencing(self):
        assert report("kmeans", raster(CELLS), "-k", 2, "-o", "zones.tif")["areas"] is None
        assert "geoTransform" not in gdalinfo("zones.tif")


class TestGeoTiff:
    def test_format(self):
        assert zones_of(raster(CELLS, "-a_nodata", 0, "-mo", "AREA_OR_POINT=Point", *UTM)) == ZONES
        info = gdalinfo("zones.tif")
        (band,) = info["bands"]
        assert (band["type"], band["noDataValue"], band["colorInterpretation"]) == ("Byte", 0, "Palette")
        assert info["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"] == "DEFLATE"
        assert info["metadata"][""]["AREA_OR_POINT"] == "Point"
        assert info["geoTransform"] == gdalinfo("in.tif")["geoTransform"]
        assert sorted(path.name for path in Path().iterdir()) == ["in.tif", "zones.tif"]

    def test_control_points(self):
        points = ("-gcp", 0, 0, 10, 50, "-gcp", 3, 0, 11, 50, "-gcp", 0, 2, 10, 49)
        zones_of(raster(CELLS, "-a_srs", "EPSG:4326", *points))
        assert gdalinfo("zones.tif")["gcps"] == gdalinfo("in.tif")["gcps"]

    def test_a_crs_that_geotiff_cannot_hold(self):
        zones_of(raster(CELLS, "-a_srs", "+proj=eqearth +lon_0=11", "-a_ullr", 0, 20, 30, 0))
        assert gdalinfo("zones.tif")["coordinateSystem"] == gdalinfo("in.tif")["coordinateSystem"]

    def test_statistics_of_a_replaced_file_go_with_it(self):
        zones_of(raster(CELLS))
        run("-stats", "zones.tif", program="gdalinfo")
        assert Path("zones.tif.aux.xml").exists()
        zones_of("in.tif")
        assert not Path("zones.tif.aux.xml").exists()

    @pytest.mark.parametrize(
        ("options", "cause"),
        [("-o zones.png", "--preview"), ("--preview zones.jpg", ".png"), ("-o in.tif", "replace the input")],
    )
    def test_a_wrong_name(self, options, cause):
        source = translated(raster(CELLS), "in.vrt")
        assert cause in error_of(WRONG_CALL, "kmeans", source, "-k", 2, *options.split())

    def test_neither_file_appears_if_one_cannot(self):
        words = ["kmeans", raster(CELLS), "-k", 2, "-o", "zones.tif", "--preview", "absent/zones.png"]
        assert "no folder" in error_of(FAILURE, *words)


class TestPreview:
    def places_of_zones(self, path, k):
        """For each zone, a mask of the picture's pixels that have the zone's colour in the GeoTIFF."""
        run("kmeans", path, "-k", k, "-o", "zones.tif", "--preview", "zones.png")
        colours = gdalinfo("zones.tif")["bands"][0]["colorTable"]["entries"][1 : k + 1]
        picture = pixels_of("zones.png").astype("u4") @ [1 << 16, 1 << 8, 1]
        return [picture == (red << 16 | green << 8 | blue) for red, green, blue, _ in colours]

    @pytest.mark.parametrize(("top", "bottom"), [(20, 0), (0, 20)])
    def test_north_is_up_and_the_legend_beside(self, top, bottom):
        first, second = self.places_of_zones(raster(CELLS, "-a_nodata", 0, "-a_ullr", 0, top, 30, bottom), 2)
        map_width = 950
        assert first[:, :map_width].sum() == second[:, :map_width].sum() == 600 * 300
        assert (first[:, :map_width].nonzero()[0][0] < second[:, :map_width].nonzero()[0][0]) == (top > bottom)
        assert first[:, map_width:].sum() == second[:, map_width:].sum() > 100

    @pytest.mark.parametrize(("shape", "k"), [((1, 1), 1), ((1, 5000), 3), ((5000, 1), 3), ((40, 40), 255)])
    def test_every_zone_shows(self, shape, k):
        cells = np.arange(math.prod(shape), dtype="f4").reshape(shape)
        assert all(place.sum() > 1000 for place in self.places_of_zones(raster(cells), k))


def test_names_in_any_script_and_a_decimal_comma_locale():
    folder = Path("Program Files/Zoë's 数据")
    source = written(folder / "Ertrag 数据.asc", GRID)
    outcomes = []
    for locale in ("C", "de_DE.UTF-8"):
        outputs = ("-o", folder / "zones.tif", "--preview", folder / "zones.png")
        done = run("kmeans", source, "-k", 2, "--device", "cpu", *outputs, env={"LC_ALL": locale})
        outcomes.append((done.stdout, outputs[1].read_bytes(), outputs[3].read_bytes()))
    assert outcomes[0] == outcomes[1]
    assert "1.25 to 2.25" in outcomes[0][0]


@pytest.mark.cpu_plugin
def test_the_demo_needs_no_gpu(no_gpu):
    shown = run("demo", program="heddle-demo").stdout
    result = report("kmeans", "demo/yield.asc", "-k", 5)
    assert "= [12, 24, 36]" in shown
    for centre, area in zip(centres_of(result), result["areas"], strict=True):
        assert f"{centre:.2f} t/ha on {area:4.1f} ha" in shown
