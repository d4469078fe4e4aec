from lxml import html

from tests.platforms import WINDOWS
from tests.terminal.command import po, run, write


def test_the_report_is_one_inert_page_with_the_worst_segment_first(tmp_path):
    markup = "<script>alert(1)</script><img src=x onerror=alert(1)> Größe"
    entries = [(f"{markup} Save it now", f"{markup} Sparen Sie es"), ("Drive", "Fahrt"), ("?", "")]
    path = write(tmp_path / ("&lt;i&gt;.po" if WINDOWS else "<i>.po"), po(*entries))
    done = run("check", path, tmp_path / "<b>.po", "--format", "html")
    page = html.fromstring(done.stdout)
    assert done.stdout.isascii()
    assert page.xpath("//script | //img | //link | //i | //b | //@src | //@href") == []
    assert "url(" not in done.stdout
    worst, other = page.xpath("//article")
    assert worst.xpath(".//mark/text()") == ["Fahrt"]
    assert markup in other.text_content()
    assert "1 empty" in page.text_content()
    assert "<b>.po: cannot be read" in page.text_content()
