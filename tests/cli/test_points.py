"""heddle kmeans on tables and features, and what it writes back."""

import csv
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import FAILURE, WRONG_CALL, error_of, features_of, raster, report, run, written

CLEAN = "X,Y,Yield,Note\n10.5,1,1.25,a\n20.5,2,9.5,b\n30.5,3,,c\n40.5,4,1000.5,d\n"
ZONED = "X,Y,Yield,Note,zone\n10.5,1,1.25,a,1\n20.5,2,9.5,b,1\n30.5,3,,c,\n40.5,4,1000.5,d,2\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
RANGES = [[1.25, 9.5], [1000.5, 1000.5]]


def words_for(text, columns="Yield", name="in.csv"):
    return ["kmeans", written(name, text), "-k", 2, "--columns", columns]


def written_back(text, columns="Yield"):
    run(*words_for(text, columns), "-o", "zones.csv")
    return Path("zones.csv").read_bytes()


class TestCsv:
    def test_the_zones_come_as_a_column_with_no_gdal(self, install_copy):
        program = install_copy("no gdal")
        run(*words_for(CLEAN), "-o", "zones.csv", program=program)
        run(*words_for(CLEAN), "-o", "zones.npy", program=program)
        assert Path("zones.csv").read_text() == ZONED
        assert np.load("zones.npy").tolist() == [1, 1, 0, 2]

    @pytest.mark.parametrize(
        "text",
        [
            "Harvest 2024\n\n" + CLEAN,
            'Yield,,,\nField,"North,,\nValue,Yield,,\n' + CLEAN,
            "sep=,\n" + CLEAN,
            CLEAN.replace("\n", "\r"),
            CLEAN.replace("\n", "\n \n") + ",,,\n,,,\n",
            CLEAN.replace("\n", ",\n"),
            CLEAN.replace(",", " , "),
            CLEAN.rstrip(),
            CLEAN.replace("Note\n", "Note\nm,m,t/ha,\n"),
            CLEAN.replace("Note\n", "Note\n-,-,---,\n"),
            CLEAN.replace("Note\n", "Note\n\nm,m,kg,\n"),
            CLEAN.replace("b\n", "b\nX,Y,Yield,Note\n"),
            CLEAN.replace("Yield", "Yield\u00a0").replace("9.5", "\u00a09.5"),
            "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
        ],
    )
    def test_as_people_save_it(self, text):
        assert written_back(text) == ZONED.encode()

    @pytest.mark.parametrize(
        "dialect",
        [
            lambda text: "\ufeff" + text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
            lambda text: text.replace(",", "\t"),
            lambda text: text.replace(",", "|"),
            lambda text: text.replace("Yield", "YIELD").replace(",,", ",NA,"),
            lambda text: text.replace("1.25", '"1,25"').replace("9.5", '"9,5"').replace("1000.5", '"1000,5"'),
        ],
    )
    def test_it_is_written_back_as_it_came(self, dialect):
        assert report(*words_for(dialect(CLEAN)))["ranges"] == RANGES
        assert written_back(dialect(CLEAN)) == dialect(ZONED).encode()

    def test_letters_of_any_script_and_encoding(self):
        assert report(*words_for(CLEAN.replace("Yield", "УРОЖАЙ"), "урожай"), env={"LC_ALL": "C"})["ranges"] == RANGES
        assert written_back(CLEAN.replace("Note", "Größe").encode("cp1252")).startswith(b"X,Y,Yield,Gr\xf6\xdfe,zone")

    @pytest.mark.parametrize("value", ['"-1,234,000.5"', "-1.234.000,5", "\u22121\u00a0234\u00a0000,5", "-1'234'000.5"])
    def test_thousands_that_can_be_nothing_else(self, value):
        assert report(*words_for(f"Plot;Yield\na;{value}\nb;7\n"))["centres"] == [[-1_234_000.5], [7]]

    def test_a_point_between_semicolons_that_others_show_to_be_decimal(self):
        assert report(*words_for("X;Yield\n0.5;1.250\n1.5;950\n"))["centres"] == [[1.25], [950]]

    def test_a_plot_may_be_named_as_a_total_is(self):
        assert report(*words_for("Plot,Yield\na,1\nMean,2\nb,3\n"))["valid"] == 3

    def test_joined_files_with_byte_order_marks(self):
        assert report(*words_for(("\ufeff" + CLEAN) * 2, "X,Yield"))["valid"] == 6

    def test_a_name_with_a_comma(self):
        text = CLEAN.replace("Yield", '"Yield (t/ha, dry)"')
        assert "double quotes" in error_of(FAILURE, *words_for(text, "Yield (t/ha, dry)"))
        assert report(*words_for(text, 'X,"Yield (t/ha, dry)"'))["bands"] == ["X", "Yield (t/ha, dry)"]

    def test_tabs_become_the_commas_of_a_csv_file(self):
        run(*words_for(CLEAN.replace(",", "\t"), name="in.tsv"), "-o", "zones.csv")
        assert Path("zones.csv").read_text() == ZONED

    def test_one_column_with_decimal_commas(self):
        assert report(*words_for("Yield\n1,25\n9,5\n1000,5\n"))["ranges"] == RANGES

    def test_other_columns_show_that_a_comma_is_decimal(self):
        assert report(*words_for("X;Yield\n10,5;1,250\n20,5;9,500\n"))["centres"] == [[1.25], [9.5]]

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("", "empty"),
            ("X,Y,Yield\n", "no row below"),
            (CLEAN.encode("utf-16"), "UTF-16"),
            (CLEAN.replace("Yield", "Ertrag"), 'line 1 has "X", "Y", "Ertrag", "Note"'),
            (CLEAN.replace("Note", "Yield"), "columns 3 and 4"),
            (CLEAN.replace("9.5", "#DIV/0!"), 'line 3 has "#DIV/0!" for Yield'),
            (CLEAN.replace(",a\n", ',"a\nb"\n').replace("9.5", "9.5 t"), 'line 4 has "9.5 t"'),
            (CLEAN.replace("1000.5", '"1,00.5"'), "thousands"),
            (GERMAN.replace("9,5", "9.500").replace("1000,5", "1.000,5"), 'line 3 has "9.500" with a point'),
            (CLEAN.replace("9.5", "9,5"), "line 3 has 5 fields"),
            (CLEAN[:-8], "line 5 has 3 fields"),
            (GERMAN.replace("9,5", "9.5"), 'line 3 has "9.5" with a point'),
            ("X;Yield\n1;1,250\n2;9,500\n", "decimals or thousands"),
            ("X;Yield\n1,5;1.250\n2,5;950\n", "point may separate thousands"),
            (CLEAN + "Total,,1011.25,\n", "sum up"),
            (CLEAN + "Total,,1011.25,\nMax,,1000.5,\n", 'line 6 has "Total"'),
            (CLEAN.replace("b\n", "b\nSubtotal,,10.75,\n"), 'line 4 has "Subtotal"'),
            ("Plot,Yield\n" + "a,1.33\n" * 6 + "Summe,7.98\n", 'line 8 has "7.98" for Yield, which seems to sum up'),
            ("Plot,Yield\na,lodged\nb,3\nc,9\n", 'line 2 has "lodged"'),
            ("Plot,Yield\na,#DIV/0!\nb,3\nc,9\n", 'line 2 has "#DIV/0!"'),
            ("Plot;Yield\na;1.250\nb;950\n", 'may separate thousands, since line 3 has "950"'),
            (b"PK\x03\x04\x00\x00", "not plain text"),
            (CLEAN + "Yield,X,Y,Note\n1,2,3,e\n", "line 1 and line 6"),
        ],
    )
    def test_what_is_ambiguous_is_named(self, text, cause):
        message = error_of(FAILURE, *words_for(text), "-o", "zones.csv")
        assert 'Cannot read "in.csv"' in message
        assert cause in message

    def test_text_stays_text_in_a_spreadsheet(self):
        notes = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "a;=1", 'say "b"\nc', "-3.5", "-"]
        with Path("notes.csv").open("w", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([["Yield", "=B1"], *enumerate(notes)])
        text = written_back(Path("notes.csv").read_bytes()).decode()
        kept = [row[1] for row in csv.reader(text.splitlines(keepends=True))]
        assert kept == ["'" + note for note in ["=B1", *notes[:5]]] + notes[5:]
        assert '"a;=1"' in text

    def test_a_zone_column_is_kept(self):
        assert written_back(ZONED).startswith(b"X,Y,Yield,Note,zone,zone_2\n10.5,1,1.25,a,1,1\n")

    def test_weights_and_no_data(self):
        words = words_for("v,w\n0,3\n4,1\n100,1\n-1,1\n", "v")
        assert report(*words, "--weights", "W", "--nodata", -1)["centres"] == [[1], [100]]

    @pytest.mark.parametrize(
        ("columns", "options", "cause"),
        [
            ("Yield", "-o in.csv", "replace the input"),
            ("Yield", "-o zones.gpkg", "no geometry"),
            ("Yield", "--smooth 1", "raster"),
            ("Yield", "--bands 1", "--bands"),
            ("Yield", "in.csv", "one table"),
            ("Yield,yield", "", "twice"),
            ("Yield,", "", "empty"),
        ],
    )
    def test_a_wrong_call(self, columns, options, cause):
        assert cause in error_of(WRONG_CALL, *words_for(CLEAN, columns), *options.split())


def layer_of(rows, first_place):
    x, *rest = first_place
    features = [
        {"type": "Feature", "properties": row, "geometry": {"type": "Point", "coordinates": [x + index, *rest]}}
        for index, row in enumerate(rows)
    ]
    return written("points.geojson", json.dumps({"type": "FeatureCollection", "features": features}))


def points(name, *options):
    values = [(0.1 + 0.2, "=1+1"), (None, "数据"), (9.5, "007")]
    source = layer_of([{"Yield": value, "Note": note} for value, note in values], (10.5, 50))
    run(name, source, *options, program="ogr2ogr")
    return name


@pytest.mark.gdal
class TestThroughGdal:
    @pytest.mark.parametrize(("given", "made"), [("gpkg", "gpkg"), ("gpkg", "shp"), ("shp", "geojson")])
    def test_features_are_written_back(self, given, made):
        source = points(f"in.{given}", *("-lco", "ENCODING=UTF-8") * (given == "shp"))
        run("kmeans", source, "--columns", "yield", "-k", 2, "-o", f"zones.{made}")
        features = features_of(f"zones.{made}")
        rows = [(one["properties"]["Note"], one["properties"].get("zone")) for one in features]
        assert rows == [("=1+1", 1), ("数据", None), ("007", 2)]
        assert [one["geometry"]["coordinates"][0] for one in features] == [10.5, 11.5, 12.5]

    def test_coordinates_are_columns_and_no_digit_is_lost(self):
        result = report("kmeans", points("in.gpkg"), "--columns", "x,Yield", "-k", 2, "-o", "zones.csv")
        assert result["centres"] == [[10.5, 0.1 + 0.2], [12.5, 9.5]]
        lines = Path("zones.csv").read_text("utf-8-sig").splitlines()
        assert lines[:2] == ["Yield,Note,X,Y,zone", "0.30000000000000004,'=1+1,10.5,50,1"]

    def test_a_sheet_with_a_title(self):
        run("in.xlsx", written("titled.csv", "Harvest,2024,a,b\n" + CLEAN), program="ogr2ogr")
        run("kmeans", "in.xlsx", "--columns", "Yield", "-k", 2, "-o", "zones.csv")
        assert Path("zones.csv").read_text("utf-8-sig") == ZONED

    def test_a_sheet_gets_numbers_and_text(self):
        run(*words_for("Plot;Yield;Note\n007;1,25;=1+1\n8;9,5;b\n"), "-o", "zones.xlsx")
        with zipfile.ZipFile("zones.xlsx") as book:
            sheet, texts = book.read("xl/worksheets/sheet1.xml"), book.read("xl/sharedStrings.xml")
        assert b"<v>1.25</v>" in sheet
        assert b"<f>" not in sheet
        assert b">007<" in texts
        assert b">=1+1<" in texts

    @pytest.mark.parametrize("code", ["3E12", "-007"])
    def test_a_code_stays_text_in_a_sheet(self, code):
        run(*words_for(f"Plot,Yield\n{code},1\n8,9\n"), "-o", "zones.xlsx")
        with zipfile.ZipFile("zones.xlsx") as book:
            assert f">{code}<" in book.read("xl/sharedStrings.xml").decode()

    def test_what_a_sheet_would_lose_is_refused(self):
        western = CLEAN.replace(",b", ",Müller").encode("cp1252")
        assert "not UTF-8" in error_of(FAILURE, *words_for(western), "-o", "zones.xlsx")
        assert "1048575 rows" in error_of(WRONG_CALL, *words_for("Yield\n" + "1\n2\n" * 2**19), "-o", "zones.xlsx")

    def test_a_remark_has_no_say_in_the_numbers_of_features(self):
        source = layer_of([{"Yield": 1.125, "Note": "3,5"}, {"Yield": 2.125, "Note": "Total"}], (10, 50))
        assert report("kmeans", source, "--columns", "Yield", "-k", 2)["centres"] == [[1.125], [2.125]]

    def test_heights_are_a_column(self):
        run("kmeans", layer_of([{"Yield": 1}], (10, 50, 101.5)), "--columns", "z", "-k", 1, "-o", "zones.csv")
        assert Path("zones.csv").read_text("utf-8-sig") == "Yield,X,Y,Z,zone\n1,10,50,101.5,1\n"

    def test_text_with_another_ending(self):
        assert "end its name in .csv" in error_of(FAILURE, *words_for(CLEAN, name="in.dat"))

    def test_several_layers_need_a_name(self):
        words = ["kmeans", points("in.gpkg", "-nln", "wheat"), "--columns", "Yield", "-k", 2]
        points("in.gpkg", "-update", "-nln", "barley", "-limit", 1)
        assert '"wheat", "barley"' in error_of(FAILURE, *words)
        assert report(*words, "--layer", "barley")["valid"] == 1

    def test_the_wrong_option_for_the_input(self):
        assert "--columns" in error_of(FAILURE, "kmeans", points("in.shp"), "-k", 2)
        assert "--columns" in error_of(FAILURE, "kmeans", written("in.csv", CLEAN), "-k", 2)
        assert "--bands" in error_of(FAILURE, "kmeans", raster(np.eye(2)), "-k", 2, "--columns", "a")

    def test_no_part_of_a_shapefile_is_replaced(self):
        words = ["kmeans", points("in.shp"), "--columns", "Yield", "-k", 2]
        assert "replace the input" in error_of(WRONG_CALL, *words, "-o", "in.dbf")
