"""What all calls share: handles, notices, progress and Ctrl-C."""

import atexit
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar

from heddle import _native
from heddle._errors import ArgumentError, CancelledError, Notice

Result = TypeVar("Result")
FilePath = str | os.PathLike[str]
Progress = Callable[[str, float], object]
"""Hears a stage and the share of it that is done. To cancel, raise an exception: the call raises it in turn."""

TYPE_NAMES = {number: _native.type_name(number) for number in range(1, 15)}
TYPE_NUMBERS = {name: number for number, name in TYPE_NAMES.items()}


class Closable:
    """Holds something of the library's, until it is closed or collected."""

    _handle: Any

    def close(self) -> None:
        """Releases it now. Work that uses it goes on."""
        self.__dict__.pop("_handle", None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # scikit-learn copies an estimator's parameters.
    def __deepcopy__(self, _: object) -> Self:
        return self

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name == "_handle":
                raise ArgumentError(f"Cannot use a {type(self).__name__} that has been closed.")
            return object.__getattribute__(self, name)


def handle_of(given: object, kind: type[Closable]) -> object:
    """Of an option that may be None."""
    if given is not None and not isinstance(given, kind):
        raise ArgumentError(f"{kind.__name__.lower()} must be a heddle.{kind.__name__} or None, but is {given!r}.")
    return None if given is None else given._handle


def number_of(what: str, given: object, numbers: Mapping[Any, int]) -> int:
    """Of an option that is one of a few words."""
    for word, number in numbers.items():
        if type(given) is type(word) and given == word:
            return number
    raise ArgumentError(f"{what} must be one of {', '.join(map(repr, numbers))}, but is {given!r}.")


def several(given: object) -> list[Any]:
    """A single string or path is not taken for its letters."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]


def _warn(message: str) -> None:
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, Notice, stacklevel=level)


_notices = {"notice": _warn}
_native.set_notice_callback(True, _notices)
atexit.register(_native.set_notice_callback, None, None)


class _Errand(threading.Thread):
    """Makes a call for the main thread, which so stays free to hear Ctrl-C."""

    abandoned: "set[_Errand]" = set()  # noqa: RUF012

    def __init__(self, call: Callable[[], Any]) -> None:
        super().__init__(name="heddle", daemon=True)
        self._call = call
        self._done = threading.Event()
        self._result: Any = None
        self._error: BaseException | None = None

    def run(self) -> None:
        try:
            self._result = self._call()
        except BaseException as error:
            self._error = error
        del self._call
        self._done.set()
        self.abandoned.discard(self)

    def finish(self) -> Any:
        try:
            self.start()
            # A signal that reaches another thread does not end a wait.
            while not self._done.wait(0.1):
                pass
        except BaseException:
            self.abandoned.add(self)
            if self._done.is_set():
                self.abandoned.discard(self)
            raise
        if self._error is not None:
            raise self.__dict__.pop("_error")
        return self._result


os.register_at_fork(after_in_child=_Errand.abandoned.clear)


def interruptibly(call: Callable[[], Result], is_brief: bool = False) -> Result:
    """For a call that cannot be cancelled. After Ctrl-C it runs on, and even a brief one may be behind it."""
    if (is_brief and not _Errand.abandoned) or threading.current_thread() is not threading.main_thread():
        return call()
    # An ending Python would wait for ever for a new thread.
    if sys.is_finalizing():
        return call()
    result: Result = _Errand(call).finish()
    return result


def hearing_ctrl_c(progress: Progress | None) -> Progress:
    """Python handles a signal when any of its functions is called."""

    def hear(stage: str, done: float) -> None:
        if threading.current_thread() in _Errand.abandoned:
            raise CancelledError(f"The call was interrupted while {stage}.")
        if progress is not None:
            progress(stage, done)

    return hear
