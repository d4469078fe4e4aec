"""The model's answers, kept on disk between runs. Nothing here needs torch."""

from apeqe_core.cache.answers import ModelCache, NeedsModel
from apeqe_core.cache.store import Store, cache_folder, clear_cache

__all__ = ["ModelCache", "NeedsModel", "Store", "cache_folder", "clear_cache"]
