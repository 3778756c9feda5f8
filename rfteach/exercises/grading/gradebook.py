"""Mark a class's notebooks, and write the gradebook and each notebook's feedback page."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from jinja2 import Template

from ... import lessons
from ...tables.writing import to_csv
from .. import catalogue
from . import hand_in
from .answers import Code
from .kernel import Result, Task, mark

TITLE = re.compile(r"^#\s*(\d\d) ·", re.MULTILINE)


class Lesson(NamedTuple):
    """A notebook of the course, by its name, with its exercises' module and names."""

    name: str
    module: str
    exercises: list[str]


class Row(NamedTuple):
    """One exercise of one notebook."""

    lesson: str
    exercise: str
    result: Result
    code: str = ""

    @property
    def mark(self) -> int:
        return int(self.result.status == "right")


def course(notebooks: Sequence[Path]) -> list[Lesson]:
    """The lessons that have exercises."""
    modules = {module.__name__.split(".")[-2]: module for module in lessons.modules("exercises")}
    return [
        Lesson(path.stem, module.__name__, [exercise.name for exercise in module.EXERCISES])
        for path in notebooks
        if (module := modules.get(path.stem[3:]))
    ]


def grade(
    files: Sequence[Path], course: Sequence[Lesson], seed: int, seconds: int, jobs: int | None
) -> Iterator[list[Row]]:
    """Each file's rows, in order. `jobs` notebooks run at once: by default, one a core."""
    pool = ThreadPoolExecutor(jobs or os.cpu_count())
    try:
        plans = (_plan(file, course) for file in files)
        started = [(rows, pool.submit(mark, tasks, seed, seconds)) for rows, tasks in plans]
        for rows, running in started:
            results = running.result()
            yield [row._replace(result=results.get(row.exercise, row.result)) for row in rows]
    finally:
        pool.shutdown(cancel_futures=True)


def _plan(file: Path, course: Sequence[Lesson]) -> tuple[list[Row], list[Task]]:
    """The notebook's rows, and the tasks that will settle those that need running."""
    cells, is_damaged = hand_in.read(file)
    code, rows, tasks = Code(cells, catalogue()), [], []
    absent = Result("missing", "The notebook has no function of this name.")
    if is_damaged:
        absent = Result("unreadable", "The file is damaged, and this could not be read from it.")
    for lesson, name in _expected(file, cells, code, course):
        answer, result = code.answer(name), absent
        if answer and not answer.is_stub:
            tasks.append(Task(lesson.module, name, answer))
        elif name in code.unreadable:
            answer = None
            result = Result("wrong", "Python cannot read its cell.", code.unreadable[name])
        elif answer:
            result = Result("not attempted", "It is still as the lesson gave it.")
        rows.append(Row(lesson.name, name, result, answer.text if answer else ""))
    nothing = (
        absent if is_damaged else Result("missing", "It holds none of the course's exercises.")
    )
    return rows or [Row("", "", nothing)], tasks


def _expected(
    file: Path, cells: list[hand_in.Cell], code: Code, course: Sequence[Lesson]
) -> list[tuple[Lesson, str]]:
    """The exercises of the lesson that this is, and any others that it checks."""
    titles = {n for kind, source in cells if kind == "markdown" for n in TITLE.findall(source)}
    checked = {exercise for _, _, exercise in code.checks}
    defined = code.defined | code.unreadable.keys()
    its_lessons = (  # by the best sign that is left
        [lesson for lesson in course if lesson.name[:2] in titles]
        or [lesson for lesson in course if checked.intersection(lesson.exercises)]
        or [lesson for lesson in course if defined.intersection(lesson.exercises)]
        or [lesson for lesson in course if lesson.name in file.name]
    )
    return [
        (lesson, name)
        for lesson in course
        for name in lesson.exercises
        if lesson in its_lessons or name in checked
    ]


def as_csv(marked: dict[str, list[Row]]) -> bytes:
    """A row for each notebook and exercise."""
    table = [
        (_valid(file), row.lesson, row.exercise, row.result.status, row.mark, row.result.message)
        for file, rows in marked.items()
        for row in rows
    ]
    columns = ["file", "lesson", "exercise", "status", "mark", "message"]
    return to_csv(pd.DataFrame(table, columns=columns))


def as_page(file: str, rows: list[Row], seed: int) -> bytes:
    """One notebook's feedback, as a page that needs no other file."""
    source = Path(__file__).with_name("feedback.html").read_text(encoding="utf-8")
    page = Template(source, autoescape=True)
    return _valid(page.render(file=file, rows=rows, seed=seed, exercises=catalogue())).encode()


def _valid(text: str) -> str:
    """A name from an old zip file may hold bytes that are no text."""
    return text.encode(errors="replace").decode()
