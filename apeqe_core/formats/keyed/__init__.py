"""Resource files: texts under keys, which are paired with those of a source file."""
