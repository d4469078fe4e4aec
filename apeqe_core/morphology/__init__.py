"""Inflection and agreement, for the glossary, the memory, rules and suggestions alike."""
