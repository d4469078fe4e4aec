"""How the arithmetic runs: devices, quantisation, batches and the fallback from a GPU."""
