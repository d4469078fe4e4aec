"""What an editor is told and may ask for: diagnostics, fixes, hovers, status and notices."""
