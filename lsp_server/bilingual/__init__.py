"""The extensions of LSP behind the bilingual editor: a file as rows that can be changed."""
