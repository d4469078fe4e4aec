import pytest

from tests.glossary.terms import offers, review_of
from tests.scripted import pair, replacing

BACKUP = "backup,Sicherung"


@pytest.mark.parametrize("reviewer", [None, replacing("Backup", "Sicherung")])
@pytest.mark.parametrize("rows", [BACKUP, f"{BACKUP},Backup", f"{BACKUP}\nnew,neu"])
def test_a_fix_agrees_though_no_model_writes_the_term(rows, reviewer):
    checked = pair("New backup", "Neues Backup")
    review = review_of(rows, checked, reviewer)
    assert [offers(checked, finding) for finding in review.findings] == [["Neue Sicherung"]]
    assert review.post_edit(checked.target) == "Neue Sicherung"
    assert not review.safe_fixes()


@pytest.mark.parametrize(
    ("rows", "target", "language"),
    [
        (BACKUP, "ein vom Server geladenes Backup", "de"),
        (BACKUP, "Das Backup ist alt. Löschen Sie es.", "de"),
        ("backup,Gadget", "die neue Backup", "de"),
        ("backup,sauvegarde", "le nouveau backup", "fr"),
        ("backup,copia", "el backup nuevo", "es"),
    ],
)
def test_a_fix_whose_agreement_is_in_doubt_is_offered_but_not_preferred(rows, target, language):
    checked = pair("the new backup", target, "en", language)
    for reviewer in (None, replacing("[Bb]ackup", rows.partition(",")[2])):
        review = review_of(rows, checked, reviewer)
        assert review.findings[0].suggestions
        assert not review.preferred_fixes()


def test_a_hyphen_between_an_adjective_and_the_term_does_not_stop_the_check():
    checked = pair("the new backup", "das neue - Backup")
    assert [finding.of(checked.target) for finding in review_of(BACKUP, checked).findings] == [
        "Backup"
    ]


@pytest.mark.parametrize(
    "code",
    [
        *["[a][backup]", "[backup]: https://example.org", "[[backup]]", "[backup id=3]"],
        *["<%= backup %>", "tar -backup", "<code>backup</code>", "backup[0]"],
    ],
)
def test_a_word_that_stands_as_a_name_in_code_is_no_term(code):
    assert review_of(BACKUP, pair(f"{code} works", f"{code} geht")).findings == ()
