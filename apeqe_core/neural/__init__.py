"""The neural models. The rest of the product enters by `loading`, which imports torch late."""
