"""Numbers, measures, money and dates: each side is read in its own language, and then compared."""
