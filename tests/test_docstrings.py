"""Every public name's docstring gives its parameters and no others, and its examples run."""

import doctest
import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest
from typer.main import get_command

import rfteach as rf
from rfteach.cli import app
from rfteach.models.explain import Explanation
from rfteach.training.model import Model
from rfteach.training.runs import Run

ROOT = Path(__file__).parents[1]
MODULES = rf, rf.datasets, rf.audit, rf.plots, rf.explore


def public_names():
    """By name: each public function, class, method and property, and the class that has it."""
    found = {}
    for module in MODULES:
        prefix = module.__name__.replace("rfteach", "rf")
        own = [n for n, v in vars(module).items() if inspect.getmodule(v) is module and n[0] != "_"]
        for name in getattr(module, "__all__", own):
            if callable(thing := getattr(module, name)):
                found[f"{prefix}.{name}"] = thing, None
    found |= {result.__name__: (result, None) for result in (Explanation, Model, Run)}
    for name, (cls, _) in list(found.items()):
        if inspect.isclass(cls):
            found[name] = cls, cls
            for attribute, member in inspect.getmembers(cls):
                member = getattr(member, "fget", getattr(member, "func", member))
                is_field = attribute in inspect.get_annotations(cls)  # its default may be callable
                is_method = inspect.isfunction(member) and not is_field
                if is_method and attribute[0] != "_" and member.__module__.startswith("rfteach"):
                    found[f"{name}.{attribute}"] = member, cls
    return found


PUBLIC = public_names()
LESSONS = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("notebooks/*.ipynb"))
ON_SLIDES = set(re.findall(r"\w+", " ".join(re.findall(r"show_source\((.*)\)", LESSONS))))


def parameters(thing):
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return set()
    return set(inspect.signature(thing).parameters) - {"self"}


def entries(doc, section):
    """The names that a section such as Args lists."""
    body = re.search(rf"^{section}:\n((?:    .*\n?)*)", doc, re.MULTILINE)
    return set(re.findall(r"^    (\w+):", body[1], re.MULTILINE)) if body else set()


def faults(thing, owner=None):
    """The parameters that its docstring leaves out, and the names in it that stand for nothing."""
    doc, own = inspect.getdoc(thing) or "", parameters(thing)
    args, attributes = entries(doc, "Args"), entries(doc, "Attributes")
    quoted = set(re.findall(r"`(\w+)`", doc))
    shared = {"ax"} if "plots" in thing.__module__.split(".") else set()

    known = own | {name.split(".")[-1] for name in PUBLIC if PUBLIC[name][1] is None}
    known |= {name for name in quoted if re.fullmatch(r"[A-Z]\w+|\w+_", name)}  # types; fitted
    if owner:
        known |= {*dir(owner), *inspect.get_annotations(owner), *parameters(owner)}
    fitted = {name for name in attributes if name.endswith("_")}
    invented = (args - own) | ((quoted | attributes) - known - fitted)
    return own - args - attributes - quoted - shared, invented


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_names_each_parameter_and_no_other(name):
    thing, owner = PUBLIC[name]
    doc = thing.__doc__ if inspect.isclass(thing) else inspect.getdoc(thing)  # methods may inherit
    assert doc and not doc.startswith(f"{thing.__name__}(")  # as a dataclass writes for itself
    if thing.__module__.startswith("rfteach.steps") and thing.__name__ in ON_SLIDES:
        return  # one line is right for a slide
    left_out, invented = faults(thing, owner)
    assert not left_out, "name each parameter in backticks, or under Args"
    assert not invented, "these are no parameters; quote values and columns with double quotes"


def test_a_renamed_parameter_is_caught_in_a_sentence_and_under_args():
    def renamed(rows, count, seed):
        """The first `n` of the `rows`.

        Args:
            random_state: The seed.
        """

    assert faults(renamed) == ({"count", "seed"}, {"n", "random_state"})


def test_no_property_reads_as_a_type_and_a_description():
    """Sphinx takes all that comes before a colon in its first line for the property's type."""
    for name, (thing, owner) in PUBLIC.items():
        if owner and not callable(getattr(owner, name.split(".")[-1], callable)):
            assert ":" not in inspect.getdoc(thing).splitlines()[0], name


def test_each_option_is_explained_as_its_flag_is():
    flags = {flag.name: flag.help for flag in get_command(app).commands["train"].params}
    doc = " ".join(rf.TrainOptions.__doc__.split())
    for option in fields(rf.TrainOptions):
        assert f"{option.name}: {flags[option.name]}" in doc


DOCS = {module.__name__: module.__doc__ for module in MODULES}
DOCS |= {name: thing.__doc__ or "" for name, (thing, _) in PUBLIC.items()}


@pytest.mark.parametrize("name", [name for name, doc in DOCS.items() if ">>>" in doc])
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(DOCS[name], {"rf": rf}, name, None, 0)
    assert not doctest.DocTestRunner(verbose=False).run(example).failed
