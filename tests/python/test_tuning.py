import json
import threading

import heddle
import numpy as np
import pytest
from support import refused

SCALE = """
template <int UNROLL> __global__ void scale(float* x, int n) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * UNROLL;
    for (int i = first; i < n && i < first + UNROLL; ++i) x[i] *= 2;
}
"""


def tunable(device, selector, source=SCALE):
    parameters = {"block": [64, 128], "UNROLL": [1, 2]}
    options = {"constraints": "block * UNROLL <= 128", "tile": "block * UNROLL"}
    return heddle.Tunable(source, "scale<UNROLL>", parameters, **options, device=device, selector=selector)


def test_a_plan_is_recorded_and_replayed(device, tmp_path):
    plan, x, reported = tmp_path / "plan é.json", np.ones(1000, "f4"), []
    tunable(device, heddle.Selector(plan=plan, plan_mode="record", report=reported.append)).launch(x, 1000, cover=1000)
    assert (x == 2).all()
    assert (reported[0].origin, len(reported[0].trials)) == ("timed", 3)

    (tmp_path / "scale.cu").write_text(SCALE)
    replayed = tunable(device, heddle.Selector(plan=plan, plan_mode="replay"), tmp_path / "scale.cu")
    choice = replayed.choose(x, 1000, cover=1000)
    assert (choice.origin, choice.values, x[0]) == ("replayed", reported[0].values, 2)
    assert replayed.sample.parameters[1].name == "n"
    assert replayed.sample_module.log == ""
    with refused("Record the plan again", kind=heddle.PlanError):
        tunable(device, heddle.Selector(plan=plan, plan_mode="replay"), SCALE + ";").launch(x, 1000, cover=1000)

    heddle.merge_plans([plan], tmp_path / "merged.json")
    assert heddle.diff_plans(plan, tmp_path / "merged.json") == []
    assert heddle.read_plan(plan)["choices"][0]["tactic"] == choice.candidate.tactic


def test_a_tunable_has_variables(device):
    source = "__constant__ int by; __global__ void add(int* x) { *x += by * N; }"
    add, x = heddle.Tunable(source, "add", {"N": [3], "block": [(1, 1)]}, device=device), np.int32([1])
    add.set_variable("by", np.int32([5]))
    add.launch(x, cover=1)
    assert x[0] == 16


def test_a_selector_in_python_steers_the_built_ins(device):
    chosen = []
    heddle.use_selector(heddle.Selector(select=lambda point, offer: [1], report=chosen.append))
    try:
        assert heddle.dot([2.0], [3.0], device=device) == 6
        assert (chosen[0].point.name, chosen[0].index) == ("dot", 1)
        for select, error in (lambda *_: 1 / 0, ZeroDivisionError), (lambda *_: [-1], heddle.ArgumentError):
            heddle.use_selector(heddle.Selector(select=select))
            with pytest.raises(error):
                heddle.dot([2.0], [3.0], device=device)
    finally:
        heddle.use_selector(None)


def test_own_candidates_that_fail_or_differ_are_dropped():
    out = np.zeros(1)

    def run(index):
        out[0] = [1, 2, None][index] + 0

    point, names = heddle.ChoicePoint("own", heddle.size_class(1000)), ["right", "wrong", "broken"]
    candidates = [heddle.Candidate(name) for name in names]
    choice = heddle.choose(point, candidates, run, outputs=[out], selector=heddle.Selector("fastest"))
    assert (choice.index, choice.point.size_class, out[0]) == (0, 10, 0)
    assert [bool(trial.dropped) for trial in choice.trials] == [False, True, True]
    assert "TypeError" in choice.trials[2].dropped

    def interrupted(index):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        heddle.choose(point, candidates, interrupted, selector=heddle.Selector("fastest"))


def test_partitions(device):
    step = device.groups().units_each
    (part,) = device.split([step])
    assert (part.units, part.create_queue().units, len(part.cpus)) == (step, step, 0 if device.is_gpu else 1)
    assert heddle.sum([1, 2], device=part.create_queue()) == 3
    assert heddle.last_placement().units == step
    assert device.split_by_share([1.0])[0].units == device.units
    with refused(str(device.units)):
        device.split([device.units + 1])


def test_scenarios_run_frames_and_switch(device):
    frames, has_three = [], threading.Event()

    def run(queue, frame):
        if frame is not None:
            frames.append((frame, heddle.sum([frame], device=queue)))
        if len(frames) >= 3:
            has_three.set()

    with heddle.Scenarios(device, trial_frames=5) as scenarios:
        scenarios.add_workload("camera", run, period_ms=20, deadline_ms=60_000)
        scenarios.add_workload("idle")
        scenarios.add("driving", ["camera"])
        scenarios.add_mapped("parked", [(0, ["idle"])])
        scenarios.prepare()
        assert scenarios.assignment("driving", "camera").origin == "timed"
        assert min(scenarios.curve("camera")) > 0
        assert scenarios.run_frame("camera")
        scenarios.start()
        has_three.wait()
        scenarios.stop()
        assert frames == [(frame, frame) for frame in range(len(frames))]
        assert scenarios.latency("camera").frames == len(frames) - 1
        scenarios.switch("parked")
        assert not scenarios.run_frame("camera")
        with pytest.raises(ZeroDivisionError):
            scenarios.run_frame("idle", lambda queue, frame: 1 / 0)


@pytest.mark.filterwarnings("ignore::heddle.Notice")
def test_an_exception_on_a_workloads_thread_reaches_stop():
    has_run = threading.Event()

    def run(queue, frame):
        if frame is not None:
            has_run.set()
            raise KeyError(frame)

    scenarios = heddle.Scenarios("cpu")
    scenarios.add_workload("broken", run)
    scenarios.add_mapped("all", [(0, "broken")])
    scenarios.prepare()
    scenarios.start()
    has_run.wait()
    with pytest.raises(KeyError):
        scenarios.stop()


def test_the_trace_and_the_load(device, module, tmp_path):
    with heddle.Trace() as trace:
        module.kernel("shape").launch(np.zeros(4, "u4"), cover=300)
    (launch,) = (record for record in trace.records if record.kind == "launch")
    assert (launch.name, launch.grid, launch.device, trace.dropped) == ("shape", (2, 1, 1), device.id, 0)
    trace.write(tmp_path / "trace.json")
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert heddle.Monitor(device).sample().memory_bytes > 0
