"""Settings are frozen dataclasses. One declaration serves ROS parameters, the YAML file and the docs."""

import difflib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

from skeleton_core.errors import InputError

Value = TypeVar("Value", bool, int, float, str)
Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Spec:
    """What is declared about one setting."""

    description: str
    bounds: tuple[float, float] | None
    choices: tuple[str, ...]
    live: bool  # a running node accepts changes


def setting(
    default: Value,
    description: str,
    bounds: tuple[float, float] | None = None,
    *,
    choices: tuple[str, ...] = (),
    live: bool = False,
) -> Value:
    """Declare a field. A field that holds another settings class makes a group, with dotted names."""
    return field(default=default, metadata={"spec": Spec(description, bounds, choices, live)})


def describe(settings: Any, prefix: str = "") -> Iterator[tuple[str, Any, Spec]]:
    """Every setting's dotted name, value and declaration."""
    for entry in fields(settings):
        value = getattr(settings, entry.name)
        if is_dataclass(value):
            yield from describe(value, f"{prefix}{entry.name}.")
        else:
            yield prefix + entry.name, value, entry.metadata["spec"]


def updated(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """A copy with checked changes, keyed by dotted name."""
    known = {name: (value, spec) for name, value, spec in describe(settings)}
    for name, value in changes.items():
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1)
            remedy = f"did you mean '{nearest[0]}'?" if nearest else "remove it."
            raise InputError(f"There is no setting '{name}'; {remedy}")
        settings = _with(settings, name.split("."), _checked(name, value, *known[name]))
    return settings


def _with(settings: Any, path: list[str], value: Any) -> Any:
    head, *rest = path
    return replace(settings, **{head: _with(getattr(settings, head), rest, value) if rest else value})


def _checked(name: str, value: Any, current: Any, spec: Spec) -> Any:
    if type(current) is float and type(value) is int:
        value = float(value)
    if type(value) is not type(current) or (type(value) is float and not math.isfinite(value)):
        wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[type(current)]
        raise InputError(f"Setting '{name}' is {value!r}; make it {wanted}.")
    if spec.bounds and not spec.bounds[0] <= value <= spec.bounds[1]:
        low, high = spec.bounds
        raise InputError(f"Setting '{name}' is {value}; choose a value from {low:g} to {high:g}.")
    if spec.choices and value not in spec.choices:
        raise InputError(
            f"Setting '{name}' is '{value}'; choose one of {', '.join(filter(None, spec.choices))}."
        )
    return value
