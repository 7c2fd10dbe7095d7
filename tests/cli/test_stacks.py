"""heddle kmeans on several bands and files, on a range of k, with models, and in strips."""

import json
import resource
from pathlib import Path

import numpy as np
import pytest
import tifffile
from pytest import approx
from support import (
    FAILURE,
    WRONG_CALL,
    error_of,
    folder_contents,
    gdalinfo,
    pixels_of,
    raster,
    report,
    run,
    saved,
    translated,
    written,
)

ROWS = np.array([[1, 100], [2, 300], [9, 200], [10, 400]], "f4")
GRID = ("-a_srs", "EPSG:32615", "-a_ullr", 500_000, 4_000_040, 500_040, 4_000_000)
HALVES = np.repeat([[1.0, 1, 9, 9]], 4, axis=0)


def blobs(count, k, bands=2, seed=1):
    random = np.random.default_rng(seed)
    return random.normal(size=(count, bands)) + 20 * (np.arange(count) % k)[:, None]


class TestArrays:
    def test_all_columns_by_default(self, device):
        result = report("kmeans", saved(ROWS), "-k", 2, "--device", device, "--restarts", 5, "-o", "zones.npy")
        assert result["centres"] == result["means"] == [[5, 150], [6, 350]]
        assert result["ranges"] == [[1, 9, 100, 200], [2, 10, 300, 400]]
        assert result["deviations"] == [[4, 50], [4, 50]]
        assert np.load("zones.npy").tolist() == [1, 2, 1, 2]

    def test_standardized_centres_are_in_the_datas_units(self, device):
        words = ["kmeans", saved(ROWS), "--standardize", "--device", device]
        assert report(*words, "--init", saved(ROWS[[2, 0]], name="start.npy"))["centres"] == [[9.5, 300], [1.5, 200]]

    def test_bands_count_through_the_files(self):
        result = report("kmeans", saved(ROWS), saved([7, 7, 7, 9], "i8", "b.npy"), "-k", 1, "--bands", "3,1")
        assert (result["bands"], result["centres"]) == (["b", "in band 1"], [[7.5, 5.5]])

    def test_files_of_one_name_are_told_apart_by_their_folders(self):
        for year in ("2023", "2024"):
            Path(year).mkdir()
            saved([1, 2], name=f"{year}/yield.npy")
        assert report("kmeans", "2023/yield.npy", "2024/yield.npy", "-k", 1)["bands"] == ["2023/yield", "2024/yield"]

    def test_undeclared_no_data_that_was_trimmed_is_told_of(self):
        assert "--nodata -9999" in run("kmeans", saved([1, 2, 3, 7, 8, 9, -9999]), "-k", 2, "--trim", 5).stderr

    def test_nodata_in_any_band(self):
        run("kmeans", saved([[1, 1], [2, -1], [np.nan, 3], [9, 9]]), "-k", 2, "--nodata", -1, "-o", "zones.npy")
        assert np.load("zones.npy").tolist() == [1, 0, 0, 2]

    def test_weights(self, device):
        weights = saved([3, 1, 1, np.nan], name="weights.npy")
        result = report("kmeans", saved([0, 4, 100, 104]), "-k", 2, "--weights", weights, "--device", device)
        assert result["centres"] == [[1], [100]]

    def test_the_seed_decides(self):
        words = ["kmeans", saved(blobs(500, 1)), "-k", 9, "--max-iterations", 1, "--seed"]
        first, again, other = (report(*words, seed)["centres"] for seed in (1, 1, 2))
        assert first == again != other

    def test_trimmed_cells_are_labelled_but_not_counted(self, device):
        words = ["kmeans", saved([1, 2, 3, 7, 8, 9, 500]), "-k", 2, "--trim", 5, "--device", device]
        result = report(*words, "-o", "zones.npy")
        assert (result["centres"], result["counts"], result["trimmed"]) == ([[2], [8]], [3, 3], 1)
        assert result["map_counts"] == [3, 4]
        assert np.load("zones.npy").tolist() == [1, 1, 1, 2, 2, 2, 2]

    def test_the_table(self):
        lines = run("kmeans", saved(ROWS), "-k", 2, "--restarts", 5).stdout.splitlines()
        assert lines[:8] == [
            "zone  band 1  band 2  cells  share",
            "   1    5.00     150      2  50.0%",
            "   2    6.00     350      2  50.0%",
            "",
            "Mean ± standard deviation:",
            "zone       band 1    band 2",
            "   1  5.00 ± 4.00  150 ± 50",
            "   2  6.00 ± 4.00  350 ± 50",
        ]

    def test_one_band_is_measured_when_asked(self):
        assert report("kmeans", saved([1, 3, 10]), "-k", 2, "--statistics")["deviations"] == [[1], [0]]

    @pytest.mark.parametrize("options", [("b.npy",), ("--weights", "b.npy")])
    def test_other_lengths(self, options):
        saved([1, 2], name="b.npy")
        assert "b.npy" in error_of(FAILURE, "kmeans", saved(ROWS), *options, "-k", 2)


class TestRangeOfK:
    def test_the_suggested_k_gives_the_outputs(self, device):
        cells = blobs(400, 4)
        words = ["kmeans", saved(cells), "-k", "1..7", "--device", device]
        result = report(*words, "-o", "zones.npy")
        assert result["suggested_k"] == len(result["centres"]) == np.load("zones.npy").max() == 4
        total = ((cells - cells.mean(axis=0)) ** 2).sum()
        assert [fit["k"] for fit in result["fits"]] == list(range(1, 8))
        for fit in result["fits"][1:]:
            between, k = total - fit["inertia"], fit["k"]
            assert fit["explained"] == approx(between / total)
            assert fit["calinski_harabasz"] == approx(between / (k - 1) / (fit["inertia"] / (400 - k)))
        assert [line.split()[0] for line in run(*words).stdout.splitlines() if "suggested" in line] == ["4"]

    def test_it_ends_with_the_distinct_values(self):
        assert [fit["k"] for fit in report("kmeans", saved([1, 1, 5, 5, 9]), "-k", "2..9")["fits"]] == [2, 3]

    @pytest.mark.gdal
    def test_the_chart_marks_the_suggestion(self):
        places = []
        for k in (3, 5):
            run("kmeans", saved(blobs(300, k)), "-k", "1..7", "--chart", "k.png")
            marked = (pixels_of("k.png") == [226, 106, 30]).all(axis=2)
            places.append(marked.nonzero()[1].min())
        assert places[1] - places[0] == approx(2 * 400 / 7, abs=2)


class TestModels:
    @pytest.fixture
    def model(self):
        run("kmeans", saved(blobs(300, 3) * [1, 1000]), "-k", 3, "--standardize", "--save-model", "model.json")
        return "model.json"

    def test_it_gives_the_zones_of_the_fit(self, model, device):
        fitted = report("kmeans", "in.npy", "-k", 3, "--standardize", "-o", "fitted.npy")
        applied = report("kmeans", "in.npy", "--model", model, "-o", "applied.npy", "--device", device)
        assert Path("applied.npy").read_bytes() == Path("fitted.npy").read_bytes()
        assert (applied["method"], applied["device"], applied["inertia"]) == ("model", device, None)
        assert (applied["centres"], applied["counts"]) == (fitted["centres"], fitted["counts"])

    def test_other_cells_may_leave_a_zone_empty(self, model):
        words = ["kmeans", saved([[0, 0], [41, 41_000], [np.nan, 0]], name="other.npy"), "--model", model]
        result = report(*words)
        assert (result["counts"], result["valid"], result["means"][1]) == ([1, 0, 1], 2, [None, None])
        assert "nan" not in run(*words).stdout

    def test_bands_must_match(self, model):
        assert "needs 2, not 1" in error_of(WRONG_CALL, "kmeans", "in.npy", "--bands", 1, "--model", model)
        assert "by their order" in error_of(WRONG_CALL, "kmeans", "in.npy", "--bands", "2,1", "--model", model)
        wider = saved(np.ones((3, 3)), name="wider.npy")
        assert "not by their names" in run("kmeans", wider, "--bands", "2,3", "--model", model).stderr

    def test_an_output_is_written_through_a_link_to_a_file_that_is_yet_to_be(self, model):
        Path("real").mkdir()
        Path("link.npy").symlink_to("real/zones.npy")
        run("kmeans", "in.npy", "--model", model, "-o", "link.npy")
        assert Path("link.npy").is_symlink()
        assert np.load("real/zones.npy").shape == (300,)

    def test_cells_unlike_those_of_the_fit_are_told_of(self, model):
        def message_for(cells):
            return run("kmeans", saved(cells, name="other.npy"), "--model", model).stderr

        assert message_for(blobs(300, 3, seed=2) * [1, 1000]) == ""
        assert "band 1 averages" in message_for(blobs(300, 3) * 1000)
        assert "--nodata -9999" in message_for([[0, 0], [-9999, 0]])

    def test_a_file_that_is_no_model(self, model):
        assert "--save-model" in error_of(FAILURE, "kmeans", "in.npy", "--model", "in.npy")

    def test_no_valid_cell(self, model):
        assert "valid" in error_of(FAILURE, "kmeans", saved([[np.nan, 1]]), "--model", model, "-o", "zones.npy")

    def test_a_damaged_or_later_one(self, model):
        text = Path(model).read_text()
        for damaged in (text[:40], "", json.dumps(json.loads(text) | {"version": 99})):
            assert "bad.json" in error_of(FAILURE, "kmeans", "in.npy", "--model", written("bad.json", damaged))

    @pytest.mark.parametrize(("options", "cause"), [("-k 3", "-k"), ("--save-model model.json", "replace the input")])
    def test_a_wrong_call(self, model, options, cause):
        assert cause in error_of(WRONG_CALL, "kmeans", "in.npy", "--model", model, *options.split())


@pytest.mark.gdal
class TestRasters:
    def test_files_of_other_types_scales_and_masks(self, device):
        first = raster(HALVES, "-ot", "Int16", "-a_scale", 0.5, "-a_offset", 100, *GRID, name="a.tif")
        alpha = np.where(np.eye(4), 0, 255)
        second = raster(np.array([HALVES, alpha], "u1"), "-colorinterp", "gray,alpha", *GRID, name="b.tif")
        result = report("kmeans", first, second, "-k", 2, "-o", "zones.tif", "--device", device)
        assert (result["bands"], result["centres"]) == (["a", "b band 1"], [[100.5, 1], [104.5, 9]])
        assert (tifffile.imread("zones.tif") == (1 + (HALVES > 5)) * (alpha > 0)).all()

    def test_weights_with_no_data(self):
        weights = raster([[3, 1, 1, 7]] * 4, "-ot", "Float32", "-a_nodata", 7, *GRID, name="weights.tif")
        words = ["kmeans", raster([[0.0, 4, 100, 104]] * 4, *GRID), "-k", 2, "--weights", weights]
        assert report(*words)["centres"] == [[1], [100]]
        assert "replace the input" in error_of(WRONG_CALL, *words, "-o", weights)

    @pytest.mark.parametrize(
        ("change", "difference"),
        [
            (("-outsize", 8, 8), "size: 8 x 8 cells, not 4 x 4"),
            (("-a_ullr", 500_010, 4_000_040, 500_050, 4_000_000), "origin: (500010, 4000040), not (500000, 4000040)"),
            (("-a_ullr", 500_000, 4_000_040, 500_020, 4_000_020), "cell size: (5, -5), not (10, -10)"),
            (("-a_srs", "EPSG:26915"), "(EPSG:26915), not WGS 84 / UTM zone 15N"),
        ],
    )
    def test_the_line_that_mends_another_grid(self, change, difference):
        first = raster(HALVES, *GRID)
        second = translated(first, "Zoë's $(touch x) `b`.tif", *change)
        message = error_of(FAILURE, "kmeans", first, second, "-k", 2)
        assert difference in message
        before = set(folder_contents())
        run("-c", message.splitlines()[-1], program="sh")
        (aligned,) = set(folder_contents()) - before
        # Ground that it does not cover must not come back as zeros.
        assert min(low for _, _, low, _ in report("kmeans", first, aligned, "-k", 2)["ranges"]) >= 1

    def test_the_line_does_not_blend_in_the_value_of_nodata(self):
        first, coarse = raster(HALVES, *GRID), raster([[1.0, 9], [1, -9999]], *GRID, name="coarse.tif")
        options = ("-k", 2, "--nodata", -9999)
        run("-c", error_of(FAILURE, "kmeans", first, coarse, *options).splitlines()[-1], program="sh")
        result = report("kmeans", first, "coarse_aligned.tif", *options)
        assert (result["centres"], result["counts"]) == ([[1, 1], [9, 9]], [8, 4])

    def test_a_raster_with_no_crs_is_the_one_to_mend(self):
        bare = raster(HALVES, *GRID[2:], name="bare.tif")
        placed = raster(HALVES, "-a_srs", "+proj=laea +lat_0=50 +lon_0=10", *GRID[2:])
        line = error_of(FAILURE, "kmeans", bare, placed, "-k", 2).splitlines()[-1]
        run("-c", line, program="sh")
        assert report("kmeans", "bare_aligned.tif", "in.tif", "-k", 2)["counts"] == [8, 8]

    def test_one_grid_in_two_formats(self):
        assert report("kmeans", raster(HALVES, *GRID), translated("in.tif", "b.asc"), "-k", 2)["counts"] == [8, 8]

    def test_more_zones_than_a_byte_holds(self):
        cells = np.arange(300, dtype="f4").reshape(15, 20)
        words = ["kmeans", raster(cells, "-a_nodata", 0), "-k", 299]
        run(*words, "-o", "zones.tif", "--preview", "zones.png")
        run(*words, "-o", "zones.npy", "--memory", 400)
        assert gdalinfo("zones.tif")["bands"][0]["type"] == "UInt16"
        assert (tifffile.imread("zones.tif") == cells).all()
        assert (np.load("zones.npy") == cells).all()


@pytest.mark.gdal
class TestStrips:
    @pytest.mark.parametrize(
        "options",
        [
            "--bands 1 -k 4",
            "-k 4 --standardize --trim 3",
            "-k 2..4 --smooth 1 --min-patch 9 --polygons zones.geojson",
        ],
    )
    def test_they_give_the_bytes_of_the_whole(self, options, device):
        cells = blobs(300 * 70, 3).astype("f4").T.reshape(2, 300, 70)
        alpha = np.random.default_rng(2).integers(0, 9, (1, 300, 70)).astype("f4")
        degrees = ("-a_srs", "EPSG:4326", "-a_ullr", 0, 60, 7, 30)
        tiles = ("-co", "TILED=YES", "-co", "BLOCKXSIZE=48", "-co", "BLOCKYSIZE=48")
        source = raster(np.vstack([cells, alpha]), "-colorinterp", "gray,gray,alpha", *degrees, *tiles)
        outputs = ("-o", "zones.tif", "--preview", "zones.png", "--save-model", "model.json")
        outcomes = []
        for memory in ("1G", "300K", "30K"):
            result = report("kmeans", source, *options.split(), *outputs, "--memory", memory, "--device", device)
            outcomes.append((result | {"candidate": None, "reason": None}, folder_contents()))
        assert outcomes[0] == outcomes[1] == outcomes[2]

    @pytest.mark.parametrize(("limit", "megabytes"), [(resource.RLIMIT_DATA, 200), (resource.RLIMIT_AS, 500)])
    def test_a_raster_larger_than_the_memory(self, limit, megabytes):
        """Sparse, so it takes no disk: 537 MB of which only a corner has data."""
        corner = raster(HALVES, "-a_nodata", 0, *GRID, name="corner.tif")
        size = ("-srcwin", -8188, -8188, 8192, 8192, "-co", "TILED=YES", "-co", "SPARSE_OK=YES")
        words = ["kmeans", translated(corner, "in.tif", *size), "-k", 2, "--device", "cpu", "--memory", "16M"]
        cap = megabytes * 10**6
        result = report(*words, "-o", "zones.tif", preexec_fn=lambda: resource.setrlimit(limit, (cap, cap)))
        assert (result["centres"], result["counts"]) == ([[1], [9]], [8, 8])
        assert (pixels_of("zones.tif", "-srcwin", 8188, 8188, 4, 4) == 1 + (HALVES > 5)).all()
