import re
from pathlib import Path

from support import run

ROOT = Path(__file__).parents[2]


def test_the_cpp_example_is_the_one_that_is_built():
    shown = re.search(r"```cpp\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert shown == (ROOT / "examples/saxpy.cpp").read_text()


def test_the_cpp_example_runs(device):
    assert run(program="heddle-saxpy", env={"HEDDLE_DEVICE": device}).stdout == "12 24 36\n2 21\n"


def test_the_plans_example_replays_what_it_records(device):
    shown = run("plan.json", program="heddle-plans", env={"HEDDLE_DEVICE": device}).stdout
    _, record, replay, least = re.split(r"^[A-Z].*\n", shown, flags=re.MULTILINE)
    assert "after 9 trials" in record
    assert replay == re.sub(r"after \d+ trials", "after 0 trials", record)
    assert "in place" in least
    assert least.splitlines()[-1] == record.splitlines()[-1]
