"""Saves an analyser's state as versioned plain data. Never pickle: reading it runs no code."""

import io
import json
import zipfile
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from vision.errors import UnreadableState

VERSION = 1
_ARRAY = "$array"


def pack(state: object) -> bytes:
    """Write nested dataclasses, lists, tuples, dicts, numbers, strings and arrays."""
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> object:
        if isinstance(value, np.ndarray):
            name = f"array{len(arrays)}"
            arrays[name] = value
            return {_ARRAY: name}
        if is_dataclass(value):
            return {part.name: getattr(value, part.name) for part in fields(value)}
        return value.item() if isinstance(value, np.generic) else list(value)

    text = json.dumps({"version": VERSION, "state": state}, default=plain).encode()
    buffer = io.BytesIO()
    np.savez(buffer, tree=np.frombuffer(text, np.uint8), **arrays)
    return buffer.getvalue()


def unpack[State](data: bytes, kind: type[State]) -> State:
    try:
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        tree = json.loads(
            arrays["tree"].tobytes(),
            object_hook=lambda node: arrays[node[_ARRAY]] if _ARRAY in node else node,
        )
        if tree["version"] != VERSION:
            raise UnreadableState(f"The saved state has version {tree['version']}.")
        return _reader(kind).validate_python([tree["state"]])[0]  # type: ignore[arg-type]
    except (ValidationError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise UnreadableState(f"The saved state cannot be read: {error}") from error


@cache
def _reader(kind: Any) -> TypeAdapter[Any]:
    # Inside a list, because pydantic takes no configuration for a bare dataclass.
    return TypeAdapter(list[kind], config=ConfigDict(arbitrary_types_allowed=True))
