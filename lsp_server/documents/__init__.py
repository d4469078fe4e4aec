"""The texts that an editor holds, read as bilingual files, and what their changes teach."""
