"""Choosing among candidates."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from heddle import _native
from heddle._calls import Closable, FilePath, Progress, handle_of, hearing_ctrl_c, number_of
from heddle._devices import Where, queue_handle_for

Origin = Literal["untimed", "timed", "replayed"]
ORIGINS: dict[int, Origin] = {1: "untimed", 2: "timed", 3: "replayed"}


class ChoicePoint(NamedTuple):
    """A place where one of several candidates must be taken. By default, a queue gives the kind and the units."""

    name: str
    size_class: int = 0
    inputs: str = ""
    outputs: str = ""
    source: str = ""
    """Any text that changes when the candidates' code does."""
    kind: str = ""
    units: int = 0


class Candidate(NamedTuple):
    """Two are the same exactly when implementation, tactic and formats agree. None is the choice point's format."""

    implementation: str
    tactic: str = ""
    workspace_bytes: int = 0
    inputs: str | None = None
    outputs: str | None = None


class Trial(NamedTuple):
    """A candidate that was timed, or dropped."""

    candidate: Candidate
    dropped: str
    """Why it cannot be chosen, or ""."""
    values: tuple[str, ...]
    milliseconds: float
    samples: int


class Choice(NamedTuple):
    """What was chosen, and how."""

    point: ChoicePoint
    candidate: Candidate
    index: int  # type: ignore[assignment]
    candidate_count: int
    origin: Origin
    values: tuple[str, ...]
    """Of a tunable kernel's parameters, in their order."""
    milliseconds: float
    tuning_seconds: float
    trials: list[Trial]


def choice_in(handle: object) -> Choice:
    def with_candidate(info: dict[str, Any]) -> dict[str, Any]:
        return info | {"candidate": Candidate(**info["candidate"])}

    info = with_candidate(_native.choice_get_info(handle))
    trials = [Trial(**with_candidate(_native.choice_get_trial(handle, at))) for at in range(info.pop("trial_count"))]
    info.update(point=ChoicePoint(**info["point"]), origin=ORIGINS[info["origin"]], trials=trials)
    return Choice(**info)


class Selector(Closable):
    """Decides each choice point once, and then keeps to its choice."""

    def __init__(
        self,
        policy: Literal["first", "fastest", "least_workspace"] = "first",
        *,
        plan: FilePath | None = None,
        plan_mode: Literal["record", "replay", "prefer"] | None = None,
        workspace_limit: int | None = None,
        select: Callable[[ChoicePoint, list[Candidate]], Iterable[int]] | None = None,
        report: Callable[[Choice], object] | None = None,
        exhaustive: bool = False,
        budget_seconds: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        """The limit narrows the candidates, then `select` gives the indices that it permits, and the policy picks.

        With no `plan`, it follows HEDDLE_PLAN, and "" is none. Recording a plan times the candidates.
        """
        options: dict[str, object] = {
            "policy": number_of("policy", policy, {"first": 0, "fastest": 1, "least_workspace": 2}),
            "plan": None if plan is None else os.fsencode(plan),
            "plan_mode": number_of("plan_mode", plan_mode, {None: 0, "record": 1, "replay": 2, "prefer": 3}),
            "workspace_limit": workspace_limit,
            "exhaustive": exhaustive,
            "budget_seconds": budget_seconds,
            "progress": hearing_ctrl_c(progress),
        }
        if select is not None:
            options["select"] = lambda point, offer: select(ChoicePoint(**point), [Candidate(**it) for it in offer])
        if report is not None:
            options["report"] = lambda handle: report(choice_in(handle))
        self._handle = _native.selector_create(options)


def use_selector(selector: Selector | None) -> None:
    """Makes it the process's, which serves the built-ins and every call that is given none. None is the default one."""
    _native.use_selector(handle_of(selector, Selector))


def size_class(count: int) -> int:
    """ceil(log2(count)), and 0 for 0."""
    return int(_native.size_class(count))


def choose(
    point: ChoicePoint,
    candidates: Sequence[Candidate],
    run: Callable[[int], object] | None = None,
    *,
    outputs: Iterable[Any] = (),
    selector: Selector | None = None,
    device: Where = None,
    tolerance: float | None = None,
) -> Choice:
    """Chooses among the program's own candidates, of which it then runs the one that was chosen.

    `run(index)` is called for trials alone, and one that raises is dropped. Each starts from the present contents of
    `outputs`, which they have again at the end. A candidate whose outputs differ from the first one's is dropped.
    """
    from heddle._arrays import as_it_is

    def try_one(index: int) -> str | None:
        try:
            run(index)  # type: ignore[misc]
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        return None

    options = {
        "selector": handle_of(selector, Selector),
        "queue": queue_handle_for(device),
        "run": run and try_one,
        "outputs": [as_it_is(output, "An output") for output in outputs],
        "tolerance": tolerance,
    }
    given = {name: value or None for name, value in point._asdict().items()}
    return choice_in(_native.choose(given, [each._asdict() for each in candidates], len(candidates), options))
