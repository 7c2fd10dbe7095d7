"""The command's options, and the keys of the JSON that it and the library write, one fact on each line."""

import json
import re
import shutil
import sys
from pathlib import Path

import heddle
import numpy as np
from support import report, run, saved, stand_in

STORED = Path(__file__).parent / "stored/0.1.0"


def option_facts(*words):
    text = run(*words, "--help").stdout
    command = " ".join(("heddle", *words))
    yield command
    for names, value in re.findall(r"^  (-\S+)( [^ \n]+)?", text, re.MULTILINE):
        takes_value = value not in ("", " Excludes:", " Needs:", " REQUIRED") and not re.match(" [A-Z][a-z]", value)
        yield from (f"{command} {name}" + " VALUE" * takes_value for name in names.split(","))
    for name in re.findall(r"^  (\S+)", text.partition("Subcommands:")[2], re.MULTILINE):
        yield from option_facts(*words, name)


def keys_of(value, path):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from keys_of(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from keys_of(item, f"{path}[]")


def traced_program():
    source = "from pretend_cuda import *\nstart()\nlaunch('k')\ntransfer(COPY, 1, 8)"
    environment = {
        "PRETEND_DRIVER": str(stand_in("injecting-driver") / "libcuda.so.1"),
        "HEDDLE_CUPTI": str(stand_in("stand-in-cupti")),
        "PYTHONPATH": str(Path(__file__).parents[1] / "cli"),
    }
    done = run("trace", "--json", "-o", "program.json", "--", sys.executable, "-S", "-c", source, env=environment)
    return json.loads(done.stdout)


def documents():
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    cpu, kernel = ("--device", "cpu"), ("kernels.cu", "-I", "headers")
    rows = saved(np.arange(40).reshape(20, 2), "f4")
    tuning = "--cover", 4, "--tune", "ITEMS=1,2", "--trace", "trace.json", "--plan", "new.json"
    yield "kmeans", report("kmeans", rows, "-k", "2..3", "--save-model", "new-model.json", "--trace", "fit.json", *cpu)
    yield "run", report("run", *kernel, "add", "zeros:4", 4, *tuning, *cpu)
    yield "compile", report("compile", *kernel, "-D", "ITEMS=1", "--arch", "cpu")
    yield "devices", report("devices", *cpu)
    yield "devices --watch", report("devices", "--watch", "--count", 1, "--interval", 0.1, *cpu)
    yield "dot", report("dot", 10, *cpu)
    yield "doctor", report("doctor", *cpu)
    yield "install-nvrtc", report("install-nvrtc", "--dry-run", "--cuda", "12.4")
    yield "plan show", report("plan", "show", "plan.json")
    yield "plan diff", report("plan", "diff", "plan.json", "new.json", status=1)
    yield "plan merge", report("plan", "merge", "plan.json", "plan.json", "-o", "merged.json")
    scenario = "scenarios.json", "--scenario", "planned", "--trial-frames", 1, *cpu
    yield "scenario plan", report("scenario", "plan", *scenario)
    yield "scenario run", report("scenario", "run", *scenario, "--seconds", 0.1)
    yield "trace", traced_program()
    files = {"new-model": "a model", "trace": "a trace", "fit": "a trace", "program": "a program's trace"}
    for name, kind in files.items():
        yield kind, json.loads(Path(f"{name}.json").read_text())
    yield "heddle_diagnose", heddle.diagnose()
    yield "heddle_nvrtc_wheels", heddle.nvrtc_wheels(12040)


def json_facts():
    for name, document in documents():
        yield from keys_of(document, f"{name}: ")
