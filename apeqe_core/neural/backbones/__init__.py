"""The frozen pretrained networks. Outside this package, only their `protocols` are known."""
