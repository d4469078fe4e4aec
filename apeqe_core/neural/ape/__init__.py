"""Automatic post-editing: the paper's members, their ensemble, its candidates and the reranker."""
