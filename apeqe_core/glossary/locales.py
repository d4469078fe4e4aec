"""Which of a glossary's languages serve a job's, by CLDR's likely subtags."""

from collections.abc import Iterable

from apeqe_core.languages import likely_subtags, stated_subtags


def written_language(tag: str) -> str:
    """With its script and no region: `zh-Hant` for `zh_TW`."""
    return "-".join(filter(None, likely_subtags(tag)[:2]))


def distances(offered: Iterable[str], wanted: str, other_side: str) -> dict[str, tuple[int, ...]]:
    """How far each tag is from the wanted one. Another language or script never serves."""
    return {
        tag: _distance(tag, wanted)
        for tag in offered
        if written_language(tag) == written_language(wanted)
        and stated_subtags(tag) != stated_subtags(other_side)
    }


def _distance(tag: str, wanted: str) -> tuple[int, ...]:
    own, other = likely_subtags(tag), likely_subtags(wanted)
    region = stated_subtags(tag).region
    family = _family(other.language, other.script, other.region)
    is_related = not set(family).isdisjoint(_family(own.language, own.script, own.region))
    return (
        0 if own.variant == other.variant else 2 if own.variant else 1,
        region != stated_subtags(wanted).region,
        family.index(own.region) if own.region in family else len(family),
        not is_related,
        bool(region),
        own.region != likely_subtags(written_language(wanted)).region,
    )


def _family(language: str, script: str, region: str) -> list[str]:
    """The region and those that it inherits from: Latin America for Mexico, Portugal for Angola."""
    from babel.core import get_global

    parents = get_global("parent_exceptions")
    parent = parents.get(f"{language}_{region}") or parents.get(f"{language}_{script}_{region}")
    return [region, *(_family(language, script, stated_subtags(parent).region) if parent else ())]
