"""`heddle trace`, on stand-ins for the driver and CUPTI."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from support import FAILURE, WRONG_CALL, error_of, run, stand_in, written

SAXPY = "_Z5saxpyfPKfPfi"


@pytest.fixture(autouse=True)
def stand_ins(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("PRETEND_DRIVER", str(stand_in("injecting-driver") / "libcuda.so.1"))
    monkeypatch.setenv("HEDDLE_CUPTI", str(stand_in("stand-in-cupti")))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    temporary = tmp_path_factory.mktemp("spool")
    monkeypatch.setenv("TMPDIR", str(temporary))
    yield
    assert not list(temporary.iterdir())


def program(body, before=""):
    source = f"import signal, sys\nfrom pretend_cuda import *\n{before}\nstart()\n{textwrap.dedent(body)}"
    return [sys.executable, "-S", "-c", source]


def traced(body, before="", **options):
    """The JSON, the trace's events, and the messages."""
    done = run("trace", "--json", "-o", "t.json", "--", *program(body, before), **options)
    return json.loads(done.stdout), json.loads(Path("t.json").read_text())["traceEvents"], done.stderr


def work_of(events):
    return [event for event in events if event["ph"] == "X"]


def tracks_of(events):
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    return [names[event["pid"], event["tid"]] for event in work_of(events)]


def launches_of(result):
    return {kernel["name"]: kernel["launches"] for kernel in result["kernels"]}


def test_a_launch_has_its_shape_and_resources():
    result, events, messages = traced(f"launch('{SAXPY}', (4, 3, 2), (64, 2, 1), registers=64, shared=(100, 28))")
    (process,) = result["processes"]
    (event,) = work_of(events)
    assert messages == ""
    assert event == {
        **{"ph": "X", "name": "saxpy(float, float const*, float*, int)", "cat": "launch", "ts": 0, "dur": 1.5},
        **{"pid": process["pid"], "tid": event["tid"]},
        "args": {
            **{"grid": [4, 3, 2], "block": [64, 2, 1], "units": 132, "shared_bytes": 128, "registers": 64},
            **{"occupancy": 0.5, "candidate": None},
        },
    }
    assert result["kernels"] == [
        {"name": event["name"], "launches": 1, "total_ms": 0.0015, "grid": [4, 3, 2], "block": [64, 2, 1]}
        | {"registers": 64, "max_units": 24, "max_cores": 24 * 128}
    ]
    assert process["complete"]
    assert process["gpus"][0] == {"id": "gpu:0", "name": "Stand-in H200", "architecture": "sm_90", "units": 132}


def test_the_table_follows_the_programs_output_with_a_row_for_each_shape():
    body = f"""
        print("mine")
        for grid in (2, 1000, 1000): launch('{SAXPY}', (grid, 1, 1), (16, 16, 1), ns=2000)
        transfer(COPY, 1, 4096)
    """
    lines = run("trace", "--", *program(body)).stdout.splitlines()
    assert [line.split() for line in lines[:4]] == [
        ["mine"],
        ["kernel", "launches", "total", "ms", "grid", "block", "registers", "SMs", "cores"],
        ["saxpy", "2", "0.004", "1000", "16,16", "16", "132", "16896"],
        ["saxpy", "1", "0.002", "2", "16,16", "16", "2", "256"],
    ]
    assert lines[-1] == "Launches: 3 in 0.006 ms. Copies and fills: 1 in 0.002 ms, of 4096 bytes."
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("f", "f"),
        ("_Znot_mangled", "_Znot_mangled"),
        ("_ZN5image12_GLOBAL__N_14blurIfEEvPT_PFviE", "image::blur<float>"),
        (
            "_ZN2at6native29vectorized_elementwise_kernelILi4ENS0_11FillFunctorIfEEEEviT0_",
            "vectorized_elementwise_kernel<4, FillFunctor<float> >",
        ),
        ("a" * 50 + "b" * 50, "a" * 39 + "..." + "b" * 14),
        (b'\x1b[2J"', '\\x1b[2J"'),
    ],
)
def test_names_are_shortened_for_the_terminal(name, shown):
    assert run("trace", "--", *program(f"launch({name!r})")).stdout.splitlines()[1].startswith(shown + "  ")


def test_any_name_makes_valid_json():
    result, events, _ = traced(r"""launch(b'"\\\n\xff')""")
    assert result["kernels"][0]["name"] == work_of(events)[0]["name"] == '"\\\n\ufffd'


def test_copies_and_fills():
    result, events, _ = traced("for one in [(COPY, 1), (COPY, 2), (PEER_COPY, 10), (FILL, 1)]: transfer(*one, 2**33)")
    names = ["copy to the device", "copy to the host", "copy between devices", "fill"]
    assert [(e["name"], e["cat"], e["args"]) for e in work_of(events)] == [(n, "copy", {"bytes": 2**33}) for n in names]
    assert [event["ts"] for event in work_of(events)] == [0, 10, 20, 30]
    assert result["copies"] == {"count": 4, "bytes": 2**35, "total_ms": 0.008}


def test_units_are_those_of_the_gpu_or_the_green_context():
    body = """
        launch('whole', (500, 1, 1), ns=3)
        launch('green', (500, 1, 1), ns=2, context=2, stream=13)
        launch('orin', (500, 1, 1), ns=1, gpu=1, context=3)
        green_context(2, 16)  # Another thread's buffer may come later.
    """
    result, events, _ = traced(body)
    assert [event["args"]["units"] for event in work_of(events)] == [132, 16, 8]
    assert [(k["max_units"], k["max_cores"]) for k in result["kernels"]] == [(132, 16896), (16, 2048), (8, 1024)]
    assert tracks_of(events) == ["gpu:0 stream 7", "gpu:0 stream 13 on 16 SMs", "gpu:1 stream 7"]
    # That field is padding in CUDA 12.4.
    _, events, _ = traced(body, env={"STAND_IN_CUPTI_VERSION": "22"})
    assert [event["args"]["units"] for event in work_of(events)] == [132, 132, 8]


def test_a_graphs_overlapping_kernels_do_not_share_a_track():
    _, events, _ = traced("for at in (2000, 0, 1000): launch('node', at=at, graph=5, cluster=(2, 1, 1))")
    assert tracks_of(events) == ["gpu:0 stream 7", "gpu:0 stream 7, overlapping", "gpu:0 stream 7"]
    assert all(e["args"]["graph"] == 5 and e["args"]["cluster"] == [2, 1, 1] for e in work_of(events))


def test_many_launches_from_threads_on_many_streams():
    body = """
        from concurrent.futures import ThreadPoolExecutor
        list(ThreadPoolExecutor(4).map(lambda s: [launch(f'k{s % 2}', stream=s) for _ in range(50)], range(200)))
    """
    result, events, messages = traced(body)
    assert (launches_of(result), len(set(tracks_of(events))), messages) == ({"k0": 5000, "k1": 5000}, 200, "")


def test_each_process_has_its_own_pid_and_a_fork_repeats_nothing():
    body = f"""
        import subprocess, warnings
        warnings.simplefilter('ignore')  # Python 3.12 warns of a fork among threads.
        launch('parent')
        if os.fork() == 0: sys.exit()
        os.wait()
        for _ in range(2): subprocess.run({program("launch('child')")!r}, cwd='/', check=True)
    """
    result, events, messages = traced(body)
    assert (launches_of(result), messages) == ({"parent": 1, "child": 2}, "")
    assert sorted(event["pid"] for event in work_of(events)) == [process["pid"] for process in result["processes"]]
    assert len({event["pid"] for event in events}) == 3


@pytest.mark.parametrize(("ending", "status"), [("os._exit(3)", 3), ("os.kill(os.getpid(), 9)", 137)])
def test_an_abrupt_end_keeps_what_was_flushed(ending, status):
    result, _, messages = traced(f"launch('early'); wait_for_a_flush(); {ending}", status=status)
    assert (launches_of(result), result["status"]) == ({"early": 1}, status)
    assert not result["processes"][0]["complete"]
    assert "may be missing" in messages


def test_a_program_may_close_every_descriptor():
    result, _, _ = traced("os.closerange(3, 100); mine = open('mine', 'w'); launch('k')")
    assert (launches_of(result), Path("mine").read_text()) == ({"k": 1}, "")


def test_a_spool_that_cannot_grow_is_told_and_read_up_to_the_cut():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1001, 1001))"
    result, _, messages = traced("for _ in range(100): launch('k')", before=limit)
    assert 0 < launches_of(result)["k"] < 100
    assert "may be missing" in messages


def test_lost_records_are_counted():
    result, _, messages = traced("launch('done'); launch('running', ns=None); cupti().stand_in_drop(12)")
    assert launches_of(result) == {"done": 1}
    assert [(process["dropped"], process["untimed"]) for process in result["processes"]] == [(12, 1)]
    assert "dropped 12 records" in messages and "Left out 1 record " in messages


WAITING = "launch('k'); wait_for_a_flush(); print('ready', flush=True); time.sleep(100)"


def test_ctrl_c_reaches_the_program_and_the_table_is_printed():
    terminal, its_end = pty.openpty()
    command = ["setsid", "--ctty", "heddle", "trace", "-o", "t.json", "--", *program(WAITING)]
    with subprocess.Popen(command, stdin=its_end, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as heddle:
        assert heddle.stdout.readline() == "ready\n"
        os.write(terminal, b"\x03")
        table, messages = heddle.communicate(timeout=60)
    os.close(terminal)
    os.close(its_end)
    assert (heddle.returncode, messages.count("KeyboardInterrupt")) == (130, 1)
    assert "Launches: 1 " in table and Path("t.json").exists()


def test_a_signal_to_heddle_alone_is_passed_on():
    body = "signal.signal(signal.SIGTERM, lambda *_: sys.exit(7)); " + WAITING
    with subprocess.Popen(["heddle", "trace", "--", *program(body)], stdout=subprocess.PIPE, text=True) as heddle:
        assert heddle.stdout.readline() == "ready\n"
        heddle.send_signal(signal.SIGTERM)
        assert "Launches: 1 " in heddle.communicate(timeout=60)[0]
    assert heddle.returncode == 7


def test_a_program_with_no_gpu_keeps_its_streams_and_status():
    done = run("trace", "--trace", "t.json", "--", "sh", "-c", "cat; echo err >&2; exit 5", input="in\n", status=5)
    assert done.stdout == "in\n"
    assert done.stderr.startswith("err\nheddle: The command used no GPU")
    assert json.loads(Path("t.json").read_text())["traceEvents"] == []
    assert "no launch or copy" in traced("")[2]


def test_with_json_the_programs_stdout_goes_to_stderr():
    done = run("--json", "trace", "--", "echo", "mine")
    assert json.loads(done.stdout)["kernels"] == []
    assert done.stderr.startswith("mine\n")


def test_arguments_arrive_as_typed():
    words = ["[a,b]", "-.5", "", "--", "--json", "--help", "$HOME *", "trace", "++"]
    assert run("trace", "--", "printf", "%s\n", *words).stdout.splitlines() == words


def test_a_command_that_cannot_start():
    assert "no-such-program" in error_of(127, "trace", "-o", "t.json", "--", "no-such-program")
    assert "Permission denied" in error_of(126, "trace", "-o", "t.json", "--", "./" + written("text", "hello"))


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], WRONG_CALL, "after --"),
        (["--"], WRONG_CALL, "after --"),
        (["touch", "ran"], WRONG_CALL, "after --"),
        (["--units", "2", "--", "touch", "ran"], WRONG_CALL, "--units"),
        (["-o", "script.py", "--", "touch", "ran", "script.py"], WRONG_CALL, "would replace"),
        (["-o", "absent/t.json", "--", "touch", "ran"], FAILURE, "no folder"),
    ],
)
def test_a_wrong_call_runs_nothing(words, status, message):
    written("script.py", "precious")
    assert message in error_of(status, "trace", *words)


def test_a_trace_that_cannot_be_written_leaves_the_table():
    Path("gone").mkdir()
    done = run("trace", "-o", "gone/t.json", "--", *program("launch('k'); os.rmdir('gone')"), status=FAILURE)
    assert "Launches: 1 " in done.stdout and "Cannot write" in done.stderr


def test_a_missing_plug_in_is_told(install_copy):
    assert "libheddle-cupti.so" in error_of(FAILURE, "trace", "--", "touch", "ran", program=install_copy("bare"))


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"HEDDLE_CUPTI": "nowhere"}, "pip install 'nvidia-cuda-cupti==13.0.*'"),
        ({"STAND_IN_DRIVER_VERSION": "12040"}, "pip install nvidia-cuda-cupti-cu12"),
        ({"STAND_IN_CUPTI_VERSION": "17"}, "API version 17"),
        ({"STAND_IN_CUPTI_VERSION": "140000"}, "API version 140000"),
        ({"STAND_IN_CUPTI_ERROR": "39"}, "CUPTI_ERROR_OF_THE_STAND_IN (39)"),
    ],
)
def test_without_a_usable_cupti_the_program_runs_and_heddle_fails(env, message):
    result, _, messages = traced("print('ran')", env=env, status=FAILURE)
    assert messages.startswith("ran\n") and message in messages
    assert result["status"] == 0 and message in result["processes"][0]["problem"]
    traced("sys.exit(9)", env=env, status=9)


def copy_of_cupti(folder):
    Path(folder).mkdir(parents=True)
    return Path(shutil.copy(stand_in("stand-in-cupti") / "libcupti.so.13", folder)).absolute()


def cuptis_in_use(before=""):
    body = "launch('k'); print(*{line.split()[-1] for line in open('/proc/self/maps') if '/libcupti' in line})"
    result, _, printed = traced(body, before)
    assert launches_of(result) == {"k": 1}
    return printed.split()


def test_the_programs_own_cupti_is_the_only_one():
    own = copy_of_cupti("torch/lib")
    assert cuptis_in_use(before=f"ctypes.CDLL('{own}')") == [str(own)]


@pytest.mark.parametrize(
    ("variable", "folder"),
    [
        ("HEDDLE_CUPTI", "extras/CUPTI/lib64"),
        ("HEDDLE_CUPTI", "lib64"),
        ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu13/lib"),
    ],
)
def test_where_cupti_is_found(variable, folder, monkeypatch):
    copy = copy_of_cupti(f"root/{folder}")
    monkeypatch.delenv("HEDDLE_CUPTI")
    monkeypatch.setenv(variable, str(Path("root").absolute()))
    # A Python that has NVIDIA's wheels would find those first.
    Path("bin").mkdir()
    Path("bin/python").symlink_to(Path(sys.executable).resolve())
    monkeypatch.setattr(sys, "executable", "bin/python")
    assert cuptis_in_use() == [str(copy)]


def test_cupti_is_found_beside_the_programs_cuda_libraries(monkeypatch):
    copy = copy_of_cupti("nvidia/cuda_cupti/lib")
    Path("nvidia/cublas/lib").mkdir(parents=True)
    cublas = shutil.copy(stand_in("injecting-driver") / "libcuda.so.1", "nvidia/cublas/lib/libcublas.so.13")
    monkeypatch.delenv("HEDDLE_CUPTI")
    assert cuptis_in_use(before=f"ctypes.CDLL(os.environ['PRETEND_DRIVER']); ctypes.CDLL('{cublas}')") == [str(copy)]
