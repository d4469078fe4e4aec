"""A key that the file lacks is an empty unit. Writing a text there adds the key."""

from dataclasses import replace
from functools import partial

from apeqe_core.formats.keyed.catalogue import Slot, Value
from apeqe_core.formats.mapped import MappedText
from apeqe_core.formats.units import Malformed, Writer
from apeqe_core.spans import Edit, apply_edits


def read_slot(slot: Slot, unit: str) -> Value:
    if unit and not unit.startswith(slot.before):
        raise Malformed(0, len(unit), "expected the new key")
    text, writer, *_ = slot.read(unit.removeprefix(slot.before) if unit else slot.empty)
    if whole := writer.rewrite:
        writer = writer._replace(rewrite=lambda target: slot.before + whole(target))
    if not unit:
        return Value(MappedText(), writer._replace(finish=partial(_add, slot, text.anchor, writer)))
    shift = len(slot.before)
    return Value(text.moved(shift), writer._replace(finish=partial(_change, shift, writer)))


def _add(slot: Slot, anchor: int, writer: Writer, edits: list[Edit]) -> list[Edit]:
    filled = apply_edits(slot.empty, writer.finish(_moved(edits, anchor)))
    return [Edit(0, 0, slot.before + filled)]


def _change(shift: int, writer: Writer, edits: list[Edit]) -> list[Edit]:
    return _moved(writer.finish(_moved(edits, -shift)), shift)


def _moved(edits: list[Edit], shift: int) -> list[Edit]:
    return [replace(edit, start=edit.start + shift, end=edit.end + shift) for edit in edits]
