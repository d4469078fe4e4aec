"""A glossary from a few lines of text, and what a check with it says."""

from apeqe_core.findings import Kind
from apeqe_core.glossary import Glossary
from apeqe_core.glossary.table import read_table
from apeqe_core.pipeline import check_pairs
from apeqe_core.reviewer import ReviewOptions
from apeqe_core.spans import apply_edits


def glossary(rows):
    """Each row is `source,target,forbidden`."""
    return Glossary({"terms.csv": read_table(f"source,target,forbidden\n{rows}")})


def review_of(rows, pair, reviewer=None, **options):
    (review,) = check_pairs([pair], reviewer, ReviewOptions(**options), glossary=glossary(rows))
    return review


def term_findings(review):
    return [finding for finding in review.findings if finding.kind is Kind.TERM]


def offers(pair, finding):
    return [apply_edits(pair.target, [fix]) for fix in finding.suggestions]
