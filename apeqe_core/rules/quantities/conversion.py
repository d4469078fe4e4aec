"""Whether two measures are the same, as closely as their digits claim."""

import math
import re
from decimal import Decimal
from functools import cache, lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pint import UnitRegistry

_LOOSEST = 0.1
"""Rounding explains no larger share of a value, unless it is to a whole number."""
_ROUGH_FACTOR = 0.03
"""A translator takes a yard for 0.9 m, and a month for 30 days."""
_PINT_NAMES = {
    "mile-scandinavian": "scandinavian_mile",
    "millimeter-ofhg": "mmHg",
    "pound-force-per-square-inch": "psi",
    "pound-force-foot": "force_pound * foot",
    "newton-meter": "newton * meter",
    "pound-force": "force_pound",
    "gallon-imperial": "imperial_gallon",
    "celsius": "degC",
    "fahrenheit": "degF",
    "decade": "ten_years",
}
_FUEL = frozenset({"consumption-liter-per-100-kilometer", "consumption-mile-per-gallon"})
_FUEL_PRODUCT = 235.2
"""The one falls as the other rises."""
_WITHOUT_SIZE = _FUEL | {"angle-degree", "temperature-generic"}


class Size(NamedTuple):
    value: Decimal
    units: frozenset[str]
    per: frozenset[str] = frozenset()


def kind_of(unit: str) -> str:
    """Such as `length`. That of all currencies is empty."""
    return unit.partition("-")[0] if "-" in unit else ""


def is_same_size(original: Size, converted: Size) -> bool:
    if original.units | converted.units == _FUEL and original.units != converted.units:
        exact = _FUEL_PRODUCT / max(float(original.value), 1)
        return math.isclose(converted.value, exact, rel_tol=_ROUGH_FACTOR)
    pers = _conversions(original.per, converted.per)
    if original.per and converted.per and not pers:
        return False
    for (factor, offset), (per, _) in product(
        _conversions(original.units, converted.units), pers or [(1.0, 0.0)]
    ):
        if (factor, per) != (1, 1) and _is_near(
            original.value, converted.value, factor / per, offset
        ):
            return True
    return False


def in_unit(size: Size, unit: str) -> Decimal | None:
    for factor, _ in _conversions(size.units, frozenset({unit})):
        return size.value * Decimal(f"{factor:.9g}")
    return None


def _is_near(original: Decimal, converted: Decimal, factor: float, offset: float) -> bool:
    exact, value = float(original) * factor + offset, float(converted)
    error, rounding = abs(value - exact), _half_step(converted)
    if not math.isclose(math.log10(factor), round(math.log10(factor)), abs_tol=1e-9):
        if value.is_integer() and error < (1 if offset else min(1, abs(exact) / 4)):
            return True
        rounding = max(rounding + _half_step(original) * factor, _ROUGH_FACTOR * abs(exact))
    return error <= min(rounding, _LOOSEST * abs(exact)) + 1e-9


def _half_step(value: Decimal) -> float:
    """180 may be anything from 175 to 185."""
    return 0.5 * 10.0 ** int(value.normalize().as_tuple().exponent)


@lru_cache(maxsize=1024)
def _conversions(units: frozenset[str], others: frozenset[str]) -> list[tuple[float, float]]:
    """Each factor and offset by which one of the units becomes one of the others."""
    return [
        conversion
        for unit, other in product(sorted(units - _WITHOUT_SIZE), sorted(others - _WITHOUT_SIZE))
        if unit == other or kind_of(unit) == kind_of(other) != ""
        for conversion in (((1.0, 0.0),) if unit == other else _conversion(unit, other))
    ]


def _conversion(unit: str, other: str) -> tuple[tuple[float, float], ...]:
    from pint import DimensionalityError

    # To Pint, a mole and a percent are of different kinds.
    try:
        zero, one = (_registry().convert(n, _pint_name(unit), _pint_name(other)) for n in (0, 1))
    except DimensionalityError:
        return ()
    factor = float(one - zero)
    if kind_of(unit) == "digital":
        steps = round(math.log(factor, 1000))
        return (factor, 0.0), (factor * 1.024**steps, 0.0)
    return ((factor, float(zero)),)


def _pint_name(unit: str) -> str:
    name = unit.partition("-")[2]
    return _PINT_NAMES.get(name) or re.sub("^(square|cubic)_", r"\1 ", name.replace("-", "_"))


@cache
def _registry() -> "UnitRegistry[Any]":
    # It takes a third of a second, which only a text with two different units should pay.
    from pint import UnitRegistry

    registry: UnitRegistry[Any] = UnitRegistry()
    registry.define("scandinavian_mile = 10 * kilometer")
    registry.define("ten_years = 10 * year")
    return registry
