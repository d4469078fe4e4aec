"""Builds frozen dataclasses from parsed JSON or TOML, and names the field that is wrong."""

from collections.abc import Callable
from dataclasses import is_dataclass
from enum import EnumType
from typing import Any, TypeVar, get_origin

import cattrs
from cattrs.cols import homogenous_tuple_structure_factory, mapping_structure_factory
from cattrs.gen import make_dict_structure_fn

Record = TypeVar("Record")

_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
_NAMES |= {list: "a list", dict: "a table"}
_UNKNOWN = "is not a known field"
_COLLECTIONS: set[Any] = {tuple, dict}


def parse_record(kind: type[Record], data: object) -> Record:
    """Raises `ValueError` for a missing, unknown or mistyped field."""
    try:
        return _converter.structure(data, kind)
    except (cattrs.BaseValidationError, TypeError) as error:
        # A misspelt field is also missing, but its spelling is what to mend.
        faults = cattrs.transform_error(error, "", _cause)
        cause, _, path = min(faults, key=lambda fault: _UNKNOWN not in fault).rpartition(" @ ")
        raise ValueError((path + cause).lstrip(".: ")) from error


def _cause(error: BaseException, kind: type | None) -> str:
    """What follows the field's path."""
    match error:
        case cattrs.ForbiddenExtraKeysError():
            return f".{min(error.extra_fields)} {_UNKNOWN}"
        case KeyError():
            return " is missing"
        case ValueError() if isinstance(kind, EnumType):
            return f" must be one of {', '.join(map(str, kind.__members__.values()))}"
        case _:
            return f" {error}" if isinstance(error, TypeError) else f": {error}"


def _only_from(given: type, build: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """cattrs alone would take "false" for true, and a word for a list of its letters."""

    def structure(value: Any, kind: Any) -> Any:
        if type(value) is not given and (type(value), given) != (int, float):
            raise TypeError(f"must be {_NAMES[given]}")
        return build(value, kind)

    return structure


def _collection_hook(kind: Any) -> Callable[[Any, Any], Any]:
    if get_origin(kind) is tuple:
        return _only_from(list, homogenous_tuple_structure_factory(kind, _converter))
    table: Any = make_dict_structure_fn if is_dataclass(kind) else mapping_structure_factory
    return _only_from(dict, table(kind, _converter))


_converter = cattrs.Converter(forbid_extra_keys=True)
_converter.register_structure_hook_factory(
    lambda kind: get_origin(kind) in _COLLECTIONS or is_dataclass(kind), _collection_hook
)
for _scalar in (str, int, float, bool):
    _converter.register_structure_hook(
        _scalar, _only_from(_scalar, lambda value, kind: kind(value))
    )
