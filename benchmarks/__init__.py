"""Speed and quality, which no test measures."""
