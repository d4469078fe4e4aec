from apeqe_core.consistency import Job, Member, Reference
from apeqe_core.pairs import Pair

FORMAL = ["Öffnen Sie die Tür.", "Wir helfen Ihnen.", "Das ist Ihr Konto."]
INFORMAL = ["Hast du Zeit?", "Hier ist dein Bild.", "Wir danken dir."]


def test_the_rarer_address_is_marked_for_as_long_as_it_is_rare():
    job = Job({"mixed-address"}, lambda _: Reference())

    def marked_after(targets):
        for number, target in targets.items():
            pair = Pair(f"Text {number}", target, "en", "de")
            job.put(number, Member(pair, str(number), number))
        job.settle()
        return list(job.findings)

    assert marked_after(dict(enumerate([*FORMAL, "Er rief: „Komm du her!“"]))) == []
    assert marked_after({4: INFORMAL[0]}) == [4]
    assert marked_after({5: INFORMAL[1]}) == []
    assert marked_after({0: INFORMAL[2], 1: "Wir helfen."}) == [2]


def test_a_job_that_seldom_addresses_anyone_only_reports_speech():
    job = Job({"mixed-address"}, lambda _: Reference())
    for number, target in enumerate([*FORMAL, INFORMAL[0], *["Es regnete."] * 100]):
        job.put(number, Member(Pair(f"Text {number}", target, "en", "de"), str(number), number))
    job.settle()
    assert not job.findings
