"""Run a learner's code so that it can neither loop for ever nor flood the page.

A second thread keeps the time and raises an exception in the first. That needs no signal and no
fork, so it works on Windows. It cannot break into one long call to compiled code, or a sleep.
"""

import ctypes
import io
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

SECONDS = 2.0  # of the processor's time, so that a busy machine fails nobody
WAITING = 5  # code that waits instead of working gets this many times as long
SET_UP = ("importlib.", "numba.core.")  # a first import or compilation is not the learner's time


class NeverFinished(BaseException):
    """The time is up. It is no `Exception`, so that `except Exception` lets it through."""


@dataclass
class _Call:
    thread: int
    frame_id: int
    seconds_left: float
    has_ended: bool = False


_calls: list[_Call] = []
_lock = threading.Lock()
_timer: threading.Thread | None = None


def within(seconds: float, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    """What the function returns. Raises `NeverFinished` if it takes longer than `seconds`."""
    global _timer
    call = _Call(threading.get_ident(), id(sys._getframe()), seconds)
    try:
        with _lock:
            _calls.append(call)
            if _timer is None or not _timer.is_alive():
                _timer = threading.Thread(target=_keep_time, daemon=True)
                _timer.start()
        result = function(*arguments, **named)
    finally:
        call.has_ended = True  # first, since an assignment cannot be interrupted
        with _lock:
            _calls[:] = [other for other in _calls if not other.has_ended]
    if call.seconds_left < 0:  # a bare `except` swallowed the exception
        raise NeverFinished
    return result


def _keep_time() -> None:
    global _timer
    pause = 0.05
    while True:
        worked, waited = time.process_time(), time.monotonic()
        time.sleep(pause)
        worked, waited = time.process_time() - worked, time.monotonic() - waited
        spent = min(waited, max(worked, waited / WAITING))  # many cores at work count as one
        with _lock:
            running = [call for call in _calls if not call.has_ended]
            if not running:
                _timer = None
                return
            pause = 0.05
            for call in running:
                if _is_setting_up(call):
                    continue
                was_late = call.seconds_left < 0
                call.seconds_left -= spent
                if call.seconds_left < 0:
                    thread, error = ctypes.c_ulong(call.thread), ctypes.py_object(NeverFinished)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
                    pause = 0.001 if was_late else pause  # until one falls outside their `try`


def _is_setting_up(call: _Call) -> bool:
    frame = sys._current_frames().get(call.thread)
    while frame is not None and id(frame) != call.frame_id:
        if str(frame.f_globals.get("__name__")).startswith(SET_UP):
            return True
        frame = frame.f_back
    return False


class Printed(io.StringIO):
    """Keeps the start of what is printed, and forgets the rest."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 1000 - self.tell())])
        return len(text)


@contextmanager
def hushed() -> Iterator[Printed]:
    """Let no printing and no warning reach the page."""
    with (
        redirect_stdout(Printed()) as printed,
        redirect_stderr(printed),
        warnings.catch_warnings(action="ignore"),
    ):
        yield printed
