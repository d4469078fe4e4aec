"""Finds a glossary's terms in a text, in a time that does not grow with their number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from apeqe_core.morphology.grammar import Grammar
from apeqe_core.morphology.tokens import Token, tokenise
from apeqe_core.spans import Span

Value = TypeVar("Value")


@dataclass(slots=True)
class _Node(Generic[Value]):
    values: list[Value] = field(default_factory=list)
    children: dict[str, "_Node[Value]"] = field(default_factory=dict)


class Index(Generic[Value]):
    """A trie of the terms' words, which a text's words enter by their base forms."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._root: _Node[Value] = _Node()

    def add(self, term: str, value: Value) -> None:
        node = self._root
        for key in self._grammar.keys([token.text for token in tokenise(term)]):
            node = node.children.get(key) or node.children.setdefault(key, _Node())
        node.values.append(value)

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[Span, list[Value]]]:
        """Every run of tokens that is a term, those inside longer ones too."""
        if not self._root.children:
            return
        bases = [sorted(self._grammar.bases(token.text)) for token in tokens]
        for start in range(len(tokens)):
            nodes = [self._root]
            for end in range(start, len(tokens)):
                nodes = [
                    n.children[base] for n in nodes for base in bases[end] if base in n.children
                ]
                if not nodes:
                    break
                if values := [value for node in nodes for value in node.values]:
                    yield Span(start, end + 1), values
