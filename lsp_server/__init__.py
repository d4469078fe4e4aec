"""The language server: the only package that serves a protocol."""
