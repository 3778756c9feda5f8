"""How to build fresh, unfitted copies of an estimator, so that the one handed in is only read."""

import copy
import inspect
import re
from collections.abc import Mapping
from typing import Any

from .option_names import recognise

REQUIRED = inspect.Parameter.empty


def innermost(given: Any) -> Any:
    """The forest in a pipeline, a search or a calibrator, whose other steps would hide it."""
    kinds = {kind.__name__ for kind in type(given).__mro__}
    if "Pipeline" in kinds:
        return innermost(given.steps[-1][1])
    if kinds & {"BaseSearchCV", "CalibratedClassifierCV", "FrozenEstimator"}:
        return innermost(vars(given).get("best_estimator_", given.estimator))
    return given


def parameters(kind: type) -> dict[str, Any]:
    """The constructor's parameters and their defaults, with those that `**kwargs` passes up."""
    found: dict[str, Any] = {}
    for owner in kind.__mro__[:-1]:
        if "__init__" not in vars(owner):
            continue
        _self, *own = inspect.signature(vars(owner)["__init__"]).parameters.values()
        named = {p.name: p.default for p in own if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
        found = named | found
        if all(p.kind != p.VAR_KEYWORD for p in own):
            break
    return found


class Blueprint:
    """An estimator's class and its settings. Copies go through the constructor, for it may build
    the trees, and a copy of a fitted object would keep them."""

    def __init__(self, given: Any) -> None:
        is_class = isinstance(given, type)
        self.kind = given if is_class else type(given)
        self.defaults = parameters(self.kind)
        self.original = None  # set only if it cannot be built again
        self.attributes: dict[str, tuple[Any, Any]] = {}
        self.settings = self.defaults.copy() if is_class else self._read(given)
        self.unset = [name for name, value in self.settings.items() if value is REQUIRED]
        if unknown := sorted(set(self.unset) - set(recognise(self.unset).values())):
            if is_class:
                raise ValueError(f"It needs a value for {unknown[0]}, so give an instance")
            self.original, self.settings = given, {}
            return
        self.settings |= dict.fromkeys(self.unset, 2)  # any will do, as the experiments set these
        self._drop_fixed()
        if not is_class and not hasattr(given, "get_params"):
            self.attributes = self._changed_attributes(given)

    def build(self, changes: Mapping[str, Any]) -> Any:
        """A new estimator, with these of its settings changed."""
        if self.original is not None:
            return copy.deepcopy(self.original)
        outer = {name: value for name, value in changes.items() if "__" not in name}
        built = self.kind(**copy.deepcopy(self.settings | outer))
        if inner := {name: value for name, value in changes.items() if "__" in name}:
            built.set_params(**inner)
        for name, (usual, own) in self.attributes.items():
            if getattr(built, name) == usual:  # or else one of the changes has set it
                setattr(built, name, own)
        return built

    def is_default(self, name: str) -> bool:
        """Whether this setting was left as the class has it."""
        default = self.defaults.get(name)
        return name in self.unset or repr(self.settings.get(name, default)) == repr(default)

    def all_settings(self) -> dict[str, Any]:
        """Its own, and those of any estimator that it holds, as `estimator__max_depth`."""
        inner = {
            f"{owner}__{name}": value
            for owner, held in self.settings.items()
            if hasattr(held, "set_params") and not isinstance(held, type)
            for name, value in held.get_params().items()
        }
        return self.settings | inner

    def _read(self, given: Any) -> dict[str, Any]:
        told = given.get_params() if hasattr(given, "get_params") else {}
        kept = {
            name: getattr(given, name, getattr(given, f"_{name}", default))
            for name, default in self.defaults.items()
        }
        # `oob_score` may be both a parameter and a method.
        kept |= {name: self.defaults[name] for name in kept if inspect.ismethod(kept[name])}
        return kept | {name: value for name, value in told.items() if "__" not in name}

    def _drop_fixed(self) -> None:
        """Leave out what a subclass fixes for its parent, as in `__init__(task="regression")`."""
        for name in list(self.settings):
            try:
                self.kind(**copy.deepcopy({key: self.settings[key] for key in (*self.unset, name)}))
            except Exception as error:  # any other objection is to the lack of another setting
                if re.search(f"(multiple values for|unexpected).* argument '{name}'", str(error)):
                    del self.settings[name]

    def _changed_attributes(self, given: Any) -> dict[str, tuple[Any, Any]]:
        """Settings kept under another name, or made later: each as (a copy's value, its own)."""
        built = self.build({})
        pairs = {
            name: (getattr(built, name, None), own)
            for name, own in getattr(given, "__dict__", {}).items()
            if name not in self.settings and not name.endswith("_")
        }
        return {
            name: (usual, own)
            for name, (usual, own) in pairs.items()
            if all(isinstance(v, int | float | str) for v in (usual, own)) and usual != own
        }
