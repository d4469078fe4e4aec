"""Corrections: proposed widely, and then verified by reading the edited sentence again."""
