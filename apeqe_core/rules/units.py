"""Imperial measures, which a translator may convert to metric ones."""

import re

_TOLERANCE = 0.1
"""Conversions are rounded, since the original is seldom exact."""

# For each unit, what one of it is in the metric units that it is usually given in.
_FACTORS = {
    r"(?:sq\.?|square) mi(?:les?)?": (2.59,),
    r"(?:sq\.?|square) f(?:ee|oo)?t": (0.0929,),
    r"miles?|mi|mph": (1.609, 1609),
    r"y(?:ar)?ds?": (0.9144,),
    r"f(?:ee|oo)?t": (0.3048, 30.48),
    r"""inch(?:es)?|in(?! \w)|["″]""": (2.54, 25.4),
    r"acres?": (0.4047, 0.004047, 4047),
    r"pounds?|lbs?": (0.4536, 453.6),
    r"(?:fl\.? )?(?:ounces?|oz)": (28.35,),
    r"gal(?:lons?)?": (3.785, 4.546),
}
_UNITS = [(re.compile(rf"[- ]?(?:{unit})(?!\w)", re.I), by) for unit, by in _FACTORS.items()]
_FAHRENHEIT = re.compile(r" ?(?:° ?|degrees )F", re.IGNORECASE)


def metric_amounts(amount: float, text: str, at: int) -> list[float]:
    """What the amount comes to, if an imperial unit stands at that offset of the text."""
    if _FAHRENHEIT.match(text, at):
        return [abs(amount - 32) / 1.8]
    return [amount * by for unit, factors in _UNITS if unit.match(text, at) for by in factors]


def is_about(amount: float, exact: float) -> bool:
    return abs(amount - exact) <= _TOLERANCE * exact or amount == round(exact, 0)
