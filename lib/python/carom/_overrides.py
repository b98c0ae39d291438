"""Python's values for the keys of a scene."""

import json
import numbers
import os
from collections.abc import Iterable, Mapping

import numpy as np

Overrides = Mapping[str, object]


def toml_of(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, os.PathLike):
        return toml_of(os.fspath(value))
    if isinstance(value, numbers.Real):
        return str(value) if isinstance(value, numbers.Integral) else repr(float(value))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml_of(key)} = {toml_of(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return "[" + ", ".join(map(toml_of, value)) + "]"
    raise TypeError(f"a scene cannot hold {value!r}")


def settings_of(overrides: Overrides | None) -> list[str]:
    """As --set takes them. None leaves a key out."""
    if not isinstance(overrides, Mapping | None):
        raise TypeError('overrides must be a dict, such as {"contact.friction": 0.1}')
    return [f"{key}={'unset' if value is None else toml_of(value)}" for key,
            value in (overrides or {}).items()]
