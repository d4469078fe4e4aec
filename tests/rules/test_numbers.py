import pytest

from tests.scripted import fixed, pair, review_of


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("1,000.5 kg", "1.000,5 kg"),
        ("1,000,000 or 25000", "1\u202f000\u202f000 oder 25.000"),
        ("12,345.60", "12’345.6"),
        ("12,34,567", "1.234.567"),
        ("1.5 and 1,500", "1.5 und 1.500"),
        ("of .01", "von ,01"),
        ("p < .05", "p < 0,05"),
        ("3 files, twenty-one days", "drei Dateien, 21 Tage"),
        ("the 3rd try of a 12-year-old", "der dritte Versuch eines Zwölfjährigen"),
        ("a dozen, twice", "12 Stück, 2-mal"),
        ("12/25/2024", "25.12.2024"),
        ("2024-03-05", "5. März 2024"),
        ("March 5, 2024", "05.03.2024"),
        ("at 3:30 pm", "um 15.30 Uhr"),
        ("9:00 a.m. to 5 p.m.", "9 bis 17 Uhr"),
        ("from 3-5 pm", "von 15 bis 17 Uhr"),
        ("version 1.2.3", "Version 1.2.3"),
        ("pages 10-20", "Seiten 10 bis 20"),
        ("1939–45, in the 1990s", "1939–1945, in den 90ern"),
        ("in the 1800s", "im 19. Jahrhundert"),
        ("World War II", "der 2. Weltkrieg"),
        ("1.5 million", "1.500.000"),
        ("2 billion", "2.000 Millionen"),
        ("28 miles at 68 °F", "45 km bei 20 °C"),
        ("10 m2, 1/2 cup", "10 m², ½ Tasse"),
        ("steps 1,2,3", "Schritte 1, 2, 3"),
        ("call 555 1234", "5551234 anrufen"),
        ("open 24/7", "rund um die Uhr offen"),
        ("Home", "Pos1"),
        ("%1$s at https://example.org/1", "%1$s bei https://example.org/de/2"),
        ("translator-credits", "Anna Beispiel, 2024"),
    ],
)
def test_the_same_number_in_another_form(source, target):
    assert review_of(pair(source, target)).findings == ()


@pytest.mark.parametrize(
    ("language", "target"),
    [
        ("fr", "trois fichiers"),
        ("ar", "٣ ملفات"),
        ("zh-CN", "三个文件"),
        ("xx", "tri"),
        (None, "drei"),
    ],
)
def test_other_languages(language, target):
    assert review_of(pair("3 files", target, target_lang=language)).findings == ()


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Wait 30 days", "13 Tage warten", "30 Tage warten"),
        ("1,000.5 kg", "1.000,6 kg", "1.000,5 kg"),
        ("1,500 mg", "1,5 mg", "1.500 mg"),
        ("0.5 mg", "5 mg", "0,5 mg"),
        ("a dose of 1.5 mg", "eine Dosis von 5 mg", "eine Dosis von 1,5 mg"),
        ("not 0.5 mg", "nicht 5 mg", "nicht 0,5 mg"),
        ("1.5 mg", "5,1 mg", "1,5 mg"),
        ("Web 2.0", "Web 2.6", "Web 2.0"),
        ("version 1.2.3", "Version 1.3.2", "Version 1.2.3"),
        ("<b>5</b> of 10", "<b>6</b> von 10", "<b>5</b> von 10"),
        ("H2O", "H3O", "H2O"),
    ],
)
def test_a_changed_number_is_fixed(source, target, expected):
    assert fixed(pair(source, target)) == expected


@pytest.mark.parametrize(
    ("source", "target", "underlined"),
    [
        ("Wait 30 days", "Einige Tage warten", [""]),
        ("Wait", "30 Tage warten", ["30"]),
        ("three files", "4 Dateien", ["4"]),
        ("3 files", "vier Dateien", ["vier"]),
        ("40 of 50", "41 von 51", ["41", "51"]),
        ("up to 90", "bis 0,90784", ["0,90784"]),
        ("28 miles", "90 km", ["90 km"]),
        ("at 3 pm", "um 16 Uhr", ["16"]),
        ("1200", "1<b></b>300", ["1<b></b>300"]),
    ],
)
def test_an_unclear_case_is_reported_and_left_alone(source, target, underlined):
    review = review_of(pair(source, target))
    numbers = [finding for finding in review.findings if finding.kind == "number"]
    assert [finding.of(target) for finding in numbers] == underlined
    assert review.preferred_fixes() == []


def test_a_plural_form_may_write_its_count():
    assert review_of(pair("%d file", "1 Datei", other_sources=("%d files",))).findings == ()
    assert review_of(pair("1 file", "%d Datei", other_sources=("%d files",))).findings == ()


def test_a_number_of_any_length():
    assert len(review_of(pair("1" * 5000 + " miles", "2" * 5000 + " miles")).findings) == 1
