"""Fits what decides among verified suggestions: the reranker, and the members' weights."""
