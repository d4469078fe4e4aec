"""Puts a published translator under the shipped estimator, and tests whether it helps."""
