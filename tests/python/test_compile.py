import locale
import pickle
import warnings

import heddle
import numpy as np
import pytest
from support import child, refused, start_child

SET = "__global__ void set(int* out) { *out = VALUE; }"
RUN_SET = f"""
out = np.zeros(1, "i4")
heddle.compile({SET!r}, defines={{"VALUE": 7}}).kernel("set").launch(out, cover=1)
print(out[0])
"""


def result_of(module, name="set"):
    out = np.zeros(1, "i4")
    module.kernel(name).launch(out, cover=1, block=1)
    return out[0]


def test_kernels_are_found_by_their_names(device):
    source = """
        #include <stdint.h>
        #include <math.h>
        #include <stdio.h>
        __global__ void plain(int* out) { *out = uint32_t(1) + (FLT_MAX > INFINITY); }
        extern "C" __global__ void in_c(int* out) { *out = 2; }
        namespace image { __global__ void blur(int* out) { *out = 3; } }
        template <int N> __global__ void number(int* out) { *out = N; }
    """
    for _ in range(2):
        module = device.compile(source, instances=["number<4>"])
        assert [result_of(module, name) for name in ("plain", "in_c", "image::blur", "number<5>")] == [1, 2, 3, 5]
    assert module.from_cache
    assert "number<4>" in [kernel.name for kernel in module.kernels]
    with refused("plian", "plain", kind=heddle.NotFoundError):
        module.kernel("plian")


def test_parameters_and_variables(module):
    assert module.kernel("saxpy").parameters[1] == ("x", "const float*", "float32", 4, 1, True, True)
    weights = module.variable("weights")
    weights.upload(np.int32([1, 2, 3, 4]))
    assert weights.download().tolist() == [1, 2, 3, 4]


def test_an_error_has_the_users_line_and_can_be_pickled(device):
    with refused(kind=heddle.CompileError) as caught:
        device.compile("\n\nnonsense", name="mine.cu")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert type(copy) is heddle.CompileError
    assert "mine.cu(3)" in copy.log or "mine.cu:3" in copy.log


def test_wrong_options_are_named():
    for options, words in ({"define": "A"}, "no option define"), ({"name": "a\0b"}, "NUL"), ({"flags": [1]}, "flags"):
        with refused(words):
            heddle.compile(SET, "cpu", **options)
    with refused('"gpu:0"'):
        heddle.Device(0)
    with refused("heddle.Selector"):
        heddle.Tunable(SET, "set", {"VALUE": [1]}, selector="fastest")
    with refused("device must be"):
        heddle.compile(SET, 0)


def test_an_architecture_needs_no_device():
    kernel = heddle.compile(SET, architecture="sm_90", defines="VALUE=1").kernel("set")
    assert kernel.signature == "set(int* out)"
    with refused("compiled for an architecture"):
        kernel.launch(None, cover=1)


def test_checked_mode_finds_a_bad_access():
    kernel = heddle.compile("__global__ void f(int* out) { out[1] = 1; }", check=True).kernel("f")
    with refused(kind=heddle.FaultError):
        kernel.launch(np.zeros(1, "i4"), cover=1, block=1)


def test_paths_in_any_script_and_an_edited_header(device, tmp_path):
    folder = tmp_path / "Program Files" / "Zoë's 数据"
    (folder / "include").mkdir(parents=True)
    (folder / "set.cu").write_bytes(b'\xef\xbb\xbf#include "value.h"\r\n' + SET.encode())
    for value, is_cached in (1, False), (1, True), (2, False):
        (folder / "include/value.h").write_text(f"#define VALUE {value}")
        module = device.compile_file(folder / "set.cu", include_folders=folder / "include")
        assert (result_of(module), module.from_cache) == (value, is_cached)


def test_sixteen_processes_on_an_empty_cache_and_then_a_truncated_one(tmp_path):
    for count in 16, 1:
        children = [start_child(RUN_SET, HEDDLE_CACHE_DIR=tmp_path, HEDDLE_DEVICE="cpu") for _ in range(count)]
        assert [process.communicate()[0] for process in children] == ["7\n"] * count
        entries = [entry for entry in tmp_path.rglob("*") if entry.is_file()]
        assert entries
        for entry in entries:
            entry.write_bytes(entry.read_bytes()[:40])


def test_an_unwritable_cache_is_a_warning_at_the_callers_line(tmp_path):
    (tmp_path / "file").touch()
    printed = child(RUN_SET, HEDDLE_CACHE_DIR=tmp_path / "file/cache", HEDDLE_DEVICE="cpu")
    assert "Notice" in printed
    assert printed.endswith("7")


def test_a_notice_can_be_made_an_error():
    with pytest.warns(heddle.Notice, match="1 distinct") as heard:
        heddle.kmeans([1.0, 1.0], 2)
    assert heard[0].filename == __file__
    with warnings.catch_warnings(action="error"), pytest.raises(heddle.Notice):
        heddle.kmeans([1.0, 1.0], 2)


def test_a_decimal_comma_locale(device):
    before = locale.setlocale(locale.LC_ALL)
    model = heddle.kmeans([1, 2, 9.5], 2, device=device).to_json()
    locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
    try:
        assert result_of(device.compile(SET, defines={"VALUE": "4 * 1.5"})) == 6
        assert heddle.kmeans([1, 2, 9.5], 2, device=device).to_json() == model
        assert locale.localeconv()["decimal_point"] == ","
    finally:
        locale.setlocale(locale.LC_ALL, before)
