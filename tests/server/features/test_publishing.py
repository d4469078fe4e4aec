"""What is sent after an edit, which leaves most diagnostics as they were."""

from tests.server.texts import long_po, target, unit, xliff


def test_a_long_list_is_cut_to_the_open_segments_surroundings_until_a_pause(client):
    buffer = client.open(long_po(1300))
    buffer.status()
    since = client.sync()
    buffer.replace(target(1250), "Sparen")
    whole = buffer.diagnostics()
    assert (len(whole), buffer.at(whole[1250]["range"])) == (1300, "Sparen")
    near = buffer.publications(since)[0]["diagnostics"]
    assert len(near) == 1000
    assert near[-1] == whole[-1]


def test_underlines_move_with_an_edit_before_them_in_their_line_or_above(client):
    units = [unit("A home", "Ein Haus", f'id="{n}"') for n in range(3)]
    buffer = client.open(xliff(f"{units[0]}{units[1]}\r\n{units[2]}"), "file:///de.xlf")
    buffer.status()
    for old, new in [("Ein", "Ein 😋"), ("😋", "\n"), ("\n", "\r"), ("\r", "\r\n"), ("\r\n ", "")]:
        start = buffer.text.index(old, buffer.text.index("Ein"))
        buffer.set_text(buffer.text[:start] + new + buffer.text[start + len(old) :])
        assert buffer.underlined() == ["Haus"] * 3
