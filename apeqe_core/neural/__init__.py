"""The neural models. Importing any module here but this one imports torch."""
