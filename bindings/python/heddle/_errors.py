"""The exceptions, one for each status of the C interface."""


class Error(Exception):
    """A call has failed. `log` has the compiler's output, if there is any."""

    log = ""


class ArgumentError(Error, ValueError, TypeError):
    """The call itself is wrong, and nothing was done."""


class NoDeviceError(Error):
    """The device is absent, or cannot be used in this process."""


class NoCompilerError(Error):
    """The compiler for the device is absent, or does not suit it."""


class CompileError(Error):
    """The source is wrong."""


class NotFoundError(Error, LookupError):
    """There is no such file, kernel or variable."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has no room."""


class DeviceError(Error):
    """The driver refused a call. The device is still usable."""


class FaultError(Error):
    """A kernel faulted. A GPU then needs a new process, and the CPU does not."""


class NoDataError(Error, ValueError):
    """No cell is valid."""


class CancelledError(Error):
    """A callback asked to stop."""


class UnsupportedError(Error):
    """This device cannot do that."""


class InternalError(Error):
    """A fault in Heddle."""


class PlanError(Error):
    """A plan cannot be read, written or followed."""


class DeadlineError(Error):
    """No partition lets a workload hold its deadline."""


class FileError(Error, OSError):
    """The system would not read or write a model or a trace."""


class Notice(UserWarning):
    """Tells of what did not stop a call, such as an unwritable cache."""


_BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: NoDeviceError,
    3: NoCompilerError,
    4: CompileError,
    5: NotFoundError,
    6: OutOfMemoryError,
    7: DeviceError,
    8: FaultError,
    9: NoDataError,
    10: CancelledError,
    11: UnsupportedError,
    12: InternalError,
    13: PlanError,
    14: DeadlineError,
    15: FileError,
}


def error_for(status: int, message: str, log: str) -> Error:
    error = _BY_STATUS.get(status, Error)(message)
    error.log = log
    if log and log not in message:
        error.add_note(log)
    return error
