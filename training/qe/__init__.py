"""Trains the estimator, and calibrates a finished model."""
