"""heddle kmeans on .npy files."""

import io
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from support import FAILURE, WRONG_CALL, centres_of, error_of, plain_lloyd, report, run, saved, written


@pytest.fixture
def zone(device):
    def zone(values, dtype, k, *options):
        result = report("kmeans", saved(values, dtype), "-k", k, "--device", device, "-o", "zones.npy", *options)
        assert result["device"] == device
        return result | {"zones": np.load("zones.npy")}

    return zone


def noisy(count, seed=1):
    return np.random.default_rng(seed).normal(size=count)


def test_a_nodata_cell_has_no_zone(zone):
    result = zone([1, 2, -9999, 9, 10], "f4", 2, "--nodata", -9999)
    assert result["centres"] == [[1.5], [9.5]]
    assert result["ranges"] == [[1, 2], [9, 10]]
    assert (result["cells"], result["valid"], result["counts"], result["inertia"]) == (5, 4, [2, 2], 1)
    assert result["zones"].dtype == np.uint8
    assert result["zones"].tolist() == [1, 1, 0, 2, 2]


def test_undeclared_nan_and_infinity_are_nodata(zone):
    assert zone([1, np.nan, 2, np.inf, 9, -np.inf, 10], "f4", 2)["zones"].tolist() == [1, 0, 1, 0, 2, 0, 2]


@pytest.mark.parametrize(
    ("values", "dtype", "nodata", "zones"),
    [
        ([1, -3.4e38, 2], "f4", "-3.4e38", [1, 0, 2]),
        ([1e-9, 0, 2e-9], "f4", "0", [1, 0, 2]),
        ([1, -0.5, 2], "f8", "-.5", [1, 0, 2]),
        ([1, -np.inf, 2], "f8", "-inf", [1, 0, 2]),
        ([1, np.nan, 2], "f8", "nan", [1, 0, 2]),
        ([1, 241, 2], "u1", "-9999", [1, 2, 1]),
        ([1, np.iinfo("i8").min, 2], "i8", "-9223372036854775808", [1, 0, 2]),
    ],
)
def test_nodata_is_compared_exactly(zone, values, dtype, nodata, zones):
    assert zone(values, dtype, 2, "--nodata", nodata)["zones"].tolist() == zones


@pytest.mark.parametrize("method", ["optimal", "lloyd"])
@pytest.mark.parametrize(("offset", "step"), [(100_000, 1 / 16), (5_800_000, 0.5)])
def test_an_offset_changes_no_zone(zone, method, offset, step):
    values = np.tile([0, 1, 2, 16, 17, 19], 50) * step
    assert zone(values + offset, "f4", 2, "--method", method)["zones"].tolist() == [1, 1, 1, 2, 2, 2] * 50


def test_a_tiny_inertia_is_not_lost(zone):
    assert zone([-1.0001, -0.9999, 0.9999, 1.0001], "f4", 2)["inertia"] == approx(4e-8, rel=1e-2)


def test_forty_million_cells_keep_their_centres(zone):
    spread = np.tile(np.linspace(-1, 1, 1000, dtype="f4"), 20_000)
    result = zone(np.concatenate([spread + 100, spread + 200]), "f4", 2)
    assert centres_of(result) == approx([100, 200], abs=1e-5)
    assert result["counts"] == [20_000_000, 20_000_000]


def test_negative_values_and_a_huge_one(zone):
    assert centres_of(zone([-10, -9, -2, -1], "f4", 2)) == [-9.5, -1.5]
    assert centres_of(zone([1, 2, 1e30, 9, 10], "f8", 3)) == [1.5, 9.5, 1e30]


def test_cells_beyond_two_to_the_31(device):
    count = 2**31 + 5
    cells = np.lib.format.open_memmap("in.npy", "w+", np.uint8, (count,))  # Sparse, so it takes no disk.
    cells[-5:] = 200
    cells.flush()
    assert report("kmeans", "in.npy", "-k", 2, "--device", device)["counts"] == [2**31, 5]


def test_fewer_distinct_values_than_zones(device):
    words = ["kmeans", saved([3, 7, 3, 7]), "-k", 5, "--device", device]
    assert "distinct" in run(*words).stderr
    assert report(*words)["centres"] == [[3], [7]]


@pytest.mark.parametrize("values", [[np.nan, np.inf], []])
def test_no_valid_cell(device, values):
    assert "valid" in error_of(FAILURE, "kmeans", saved(values), "-k", 2, "--device", device, "-o", "zones.npy")


def test_zone_one_is_the_lowest(zone):
    values = np.random.default_rng(2).permutation(300)
    assert (zone(values, "i4", 3)["zones"] == 1 + values // 100).all()


def test_255_zones(zone):
    assert zone(range(256), "u1", 255, "--nodata", 0)["zones"].tolist() == list(range(256))


@pytest.mark.parametrize("method", ["optimal", "lloyd"])
def test_every_run_gives_the_same_bytes(device, method):
    saved(noisy(300_000), "f4")
    places = [["--device", "cpu", "--units", 1], ["--device", "cpu"], ["--device", device], []]
    outcomes = set()
    for place in places * 5:
        result = report("kmeans", "in.npy", "-k", 7, "--method", method, "-o", "zones.npy", *place)
        outcomes.add((str(result["centres"]), result["inertia"], Path("zones.npy").read_bytes()))
    assert len(outcomes) == 1


class TestLloyd:
    def test_an_empty_cluster_restarts(self, zone):
        result = zone([0, 1, 2, 3, 1000], "f4", 3, "--init", "even")
        assert result["method"] == "lloyd"
        assert len(result["counts"]) == 3
        assert min(result["counts"]) > 0
        assert np.isfinite(centres_of(result)).all()

    @pytest.mark.parametrize("start", [[0, 11, 21], [[21.0], [0.0], [11.0]]])
    def test_centres_from_a_file_also_give_k(self, device, start):
        values = [0, 1, 2, 3, 10, 11, 12, 20, 22, 100]
        centres, counts = plain_lloyd(values, np.ravel(start))
        result = report("kmeans", saved(values, "f4"), "--init", saved(start, name="start.npy"), "--device", device)
        assert centres_of(result) == approx(centres)
        assert result["counts"] == counts

    def test_stopping_early_is_told(self):
        words = ["kmeans", saved(noisy(5000)), "-k", 6, "--max-iterations", 2]
        assert "did not converge" in run(*words).stderr
        result = report(*words)
        assert (result["method"], result["iterations"], result["converged"]) == ("lloyd", 2, False)


class TestTable:
    def test_a_row_for_each_zone(self):
        done = run("kmeans", saved([1, 2, np.nan, 9, 10, 11]), "-k", 2, "--device", "cpu", "--units", 1)
        assert done.stdout.splitlines()[:6] == [
            "zone    range  centre  cells  share",
            "   1   1 to 2    1.50      2  40.0%",
            "   2  9 to 11   10.00      3  60.0%",
            "",
            "2 zones, 5 cells; 1 cell with no data.",
            "Inertia 2.5: the optimum.",
        ]
        assert "Ran on cpu (1 thread)" in done.stdout
        assert done.stderr == ""

    @pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1e-3, 1e5), (1e20, 0), (1, 1e13)])
    def test_centres_can_be_told_apart(self, scale, offset):
        values = np.array([1, 2, 9, 10]) * scale + offset
        rows = run("kmeans", saved(values), "-k", 2).stdout.splitlines()[1:3]
        assert [(float(row.split()[4]) - offset) / scale for row in rows] == approx([1.5, 9.5], abs=0.05)

    def test_undeclared_nodata_is_pointed_out(self):
        assert "--nodata -9999" in run("kmeans", saved([1, 2, -9999, 9]), "-k", 2).stderr


class TestNpy:
    @pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", ">i2", ">f8"])
    def test_types(self, zone, dtype):
        assert zone([10, 1, 9, 2], dtype, 2)["centres"] == [[1.5], [9.5]]

    @pytest.mark.parametrize("order", ["C", "F"])
    @pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
    def test_a_column_in_any_layout(self, order, version):
        with Path("in.npy").open("wb") as file:
            np.lib.format.write_array(file, np.array([[0, 1], [0, 2], [0, 9], [0, 10]], "f4", order=order), version)
        assert report("kmeans", "in.npy", "-k", 2, "--bands", 2)["centres"] == [[1.5], [9.5]]

    def test_one_column_needs_no_choice(self):
        assert report("kmeans", saved([[1], [2]]), "-k", 1)["centres"] == [[1.5]]

    @pytest.mark.parametrize(
        ("values", "cause"),
        [
            (np.zeros((2, 2, 2)), "(2, 2, 2)"),
            (np.float64(1), "shape"),
            (np.array(["a"]), "<U1"),
            (np.array([None]), "|O"),
            (np.zeros(2, "c8"), "c8"),
            (np.zeros(2, "f2"), "float16"),
            (np.array([1, 2**53 + 1]), "9007199254740993"),
        ],
    )
    def test_what_cannot_be_zoned(self, values, cause):
        assert cause in error_of(FAILURE, "kmeans", saved(values), "-k", 1)

    @pytest.mark.parametrize(
        ("damage", "cause"),
        [
            (lambda whole: b"", "empty"),
            (lambda whole: whole[:9], "truncated"),
            (lambda whole: whole[:40], "truncated"),
            (lambda whole: whole[:-1], "truncated"),
            (lambda whole: whole + whole, "more than one array"),
            (lambda whole: whole.replace(b"shape", b"shame"), "damaged"),
            (lambda whole: whole.replace(b"(4,), }" + b" " * 18, b"(4611686018427387904,), }"), "larger than"),
            (lambda whole: b"1,2,9,10\n", "not a .npy"),
        ],
    )
    def test_a_damaged_file(self, damage, cause):
        whole = io.BytesIO()
        np.save(whole, np.arange(4.0))
        message = error_of(FAILURE, "kmeans", written("in.npy", damage(whole.getvalue())), "-k", 2)
        assert "in.npy" in message
        assert cause in message

    def test_an_archive(self):
        np.savez("in.npz", np.arange(4))
        assert "numpy.save" in error_of(FAILURE, "kmeans", "in.npz", "-k", 2)

    def test_a_missing_file(self):
        assert "absent.npy" in error_of(FAILURE, "kmeans", "absent.npy", "-k", 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "-k"),
        ("-k 0", "65536"),
        ("-k 65537", "65536"),
        ("-k 2..65537", "65536"),
        ("-k 256 --bands 1 --method optimal", "255"),
        ("-k 8..2", "rising"),
        ("-k 2..3 --init three.npy", "range"),
        ("-k 2 --chart k.png", "range"),
        ("-k -1", "-1"),
        ("-k 2.5", "2.5"),
        ("-k five", "five"),
        ("-k 2 -k 3", "-k"),
        ("-k 2 --bands 0", "1 to 2"),
        ("-k 2 --bands 3", "1 to 2"),
        ("-k 2 --bands 1,1", "twice"),
        ("-k 2 --method optimal", "band"),
        ("-k 2 in.tif", "stacked"),
        ("-k 2 --columns a", "--bands"),
        ("-k 2 --memory lots", "512M"),
        ("-k 2 --trim -1", "trim"),
        ("7", "-k 7"),
        ("-k 2 --nodata 1,5", "1,5"),
        ("-k 2 --method best", "best"),
        ("-k 2 --bands 1 --method optimal --init even", "lloyd"),
        ("-k 2 --bands 1 --method optimal --precision 0", "lloyd"),
        ("-k 2 --bands 1 --method optimal --max-iterations 3", "lloyd"),
        ("-k 2 --precision -1", "precision"),
        ("-k 2 --max-iterations 0", "--max-iterations"),
        ("-k 2 --init random", "random"),
        ("-k 2 --bands 1 --init three.npy", "3"),
        ("-k 2 --bands 1 --init in.npy", "(k, 1)"),
        ("-k 2 --bands 1 --device tpu", "tpu"),
        ("-k 2 --bands 1 --units 0", "--units"),
        ("-k 2 --bands 1 -o zones.tif", "raster"),
        ("-k 2 --bands 1 --preview zones.png", "raster"),
        ("-k 2 --colour red", "--colour"),
    ],
)
def test_a_wrong_call(options, cause):
    saved([1, 2, 3], name="three.npy")
    assert cause in error_of(WRONG_CALL, "kmeans", saved([[1, 2], [3, 4], [5, 6]]), *options.split())
