"""From a translation as it is stored to the running text that a model reads, and back."""
