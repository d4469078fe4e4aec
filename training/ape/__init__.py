"""Trains the post-editor: its members, their ensembles' weights and the reranker."""
