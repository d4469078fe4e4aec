"""The bilingual editor: a page, and the process that serves it."""
