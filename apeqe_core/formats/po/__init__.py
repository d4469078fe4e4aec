"""gettext PO files."""
