import type { Text } from "../protocol";
import type { Job } from "../state/job";
import { copy } from "../target/clipboard";
import { OBJECT, slice } from "../text";

/** How much of the text that `RichText` drew lies in a range. A part of a chip counts as one. */
function lengthOf(range: Range, partialChip: 0 | 1): number {
  const drawn = range.cloneContents();
  for (const chip of drawn.querySelectorAll<HTMLElement>(".chip")) {
    const isWhole = chip.textContent === chip.dataset.label;
    chip.replaceWith(OBJECT.repeat(isWhole ? 1 : chip.textContent ? partialChip : 0));
  }
  return drawn.textContent.length;
}

function selectedIn(cell: Element, text: Text, selection: Range): Text | undefined {
  const range = new Range();
  // A triple click reaches the start of the next cell, but takes no text there.
  range.setStartAfter(cell);
  range.setEnd(selection.endContainer, selection.endOffset);
  if (range.toString()) return undefined;
  range.selectNodeContents(cell);
  if (cell.contains(selection.endContainer)) {
    range.setEnd(selection.endContainer, selection.endOffset);
  }
  const end = lengthOf(range, 1);
  range.setEnd(selection.startContainer, selection.startOffset);
  return slice(text, lengthOf(range, 0), end);
}

/** Copies or drags what is selected in a source, or in a target that is not open, with its tags. */
export function copyFromCell(job: Job, transfer: DataTransfer | null): boolean {
  const selection = getSelection();
  if (!transfer || !selection || selection.isCollapsed) return false;
  const range = selection.getRangeAt(0);
  const node = range.startContainer;
  const cell = (node instanceof Element ? node : node.parentElement)?.closest(".text");
  const number = cell?.closest<HTMLElement>("[data-number]")?.dataset.number;
  const segment = job.segments.value[Number(number) - 1];
  if (!cell || !segment || cell.querySelector(".cm-editor")) return false;
  const text = selectedIn(cell, cell.matches(".source") ? segment.source : segment.target, range);
  if (text) transfer.setData("text/plain", copy(segment.id, text));
  return text !== undefined;
}
