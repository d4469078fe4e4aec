"""A client's required and forbidden terms, which outrank the model."""

from apeqe_core.glossary.entries import GlossaryError
from apeqe_core.glossary.glossary import Glossary
from apeqe_core.glossary.loading import load_glossary

__all__ = ["Glossary", "GlossaryError", "load_glossary"]
