import type { Tag, Text } from "../protocol";
import type { Job } from "../state/job";
import { copy } from "../target/clipboard";
import { OBJECT, words } from "../text";

const around = (node: Node, selector: string) =>
  (node instanceof Element ? node : node.parentElement)?.closest<HTMLElement>(selector);

/** Reads back what `RichText` drew. A chip that is selected in part counts as a whole. */
function textIn(range: Range): Text {
  const only = around(range.commonAncestorContainer, ".chip");
  if (only) range.selectNode(only);
  const drawn = range.cloneContents();
  const tags: Tag[] = [];
  for (const chip of drawn.querySelectorAll<HTMLElement>(".chip")) {
    if (!chip.textContent) continue;
    const { key = "", label = "" } = chip.dataset;
    tags.push({ key, label });
    chip.replaceWith(OBJECT);
  }
  return { text: drawn.textContent, tags };
}

/** Copies or drags what is selected in a source, or in a target that is not open, with its tags. */
export function copyFromCell(job: Job, transfer: DataTransfer | null): boolean {
  const selection = getSelection();
  if (!transfer || !selection || selection.isCollapsed) return false;
  const range = selection.getRangeAt(0).cloneRange();
  const cell = around(range.startContainer, ".text");
  const segment = job.get(around(range.startContainer, "[data-id]")?.dataset.id ?? null);
  if (!cell || !segment || cell.querySelector(".cm-editor")) return false;
  // A triple click reaches the start of the next cell, but takes no text there.
  const beyond = range.cloneRange();
  beyond.setStartAfter(cell);
  if (beyond.toString()) return false;
  transfer.setData("text/plain", copy(segment.id, textIn(range)));
  return true;
}

/** The words that are selected on the page within `selector`, without their tags. */
export function selectedWords(selector: string): string {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return "";
  const range = selection.getRangeAt(0).cloneRange();
  return around(range.startContainer, selector) ? words(textIn(range).text) : "";
}
