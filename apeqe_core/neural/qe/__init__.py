"""Quality estimation: each word's features, the estimator, and what gets an underline."""
