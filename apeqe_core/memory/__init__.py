"""What a translator's corrections teach: kept on this machine, and offered where errors recur."""

from apeqe_core.memory.database import StoreError
from apeqe_core.memory.dismissals import places
from apeqe_core.memory.memory import Memory, memory_names, open_memory

__all__ = ["Memory", "StoreError", "memory_names", "open_memory", "places"]
