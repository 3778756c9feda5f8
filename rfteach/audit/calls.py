"""Watch which functions a call runs."""

import os
import sys
import threading
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any


def name_of(function: FunctionType) -> str:
    """What `during` calls this function."""
    return f"{function.__globals__.get('__name__')}.{function.__code__.co_qualname}."


def during(function: Callable[..., object], *arguments: Any) -> set[str]:
    """Each as "module.name.", in this thread and any that it starts. Compiled code is not seen."""
    ran = set()

    def note(frame: FrameType, event: str, called: Any) -> None:
        if event == "call":
            ran.add(f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}.")
        elif event == "c_call" and called is os.system:
            ran.add("os.system.")

    here, elsewhere = sys.getprofile(), threading.getprofile()
    threading.setprofile(note)
    sys.setprofile(note)
    try:
        function(*arguments)
    finally:
        sys.setprofile(here)
        threading.setprofile(elsewhere)
    return ran.copy()  # a thread that outlives the call goes on adding
