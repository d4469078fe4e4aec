"""The shipped recipes, and the `schema` of any recipe."""
