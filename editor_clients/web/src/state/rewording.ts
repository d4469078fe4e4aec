/** Asks the model for other wordings of the selected words, or without any, for its post-edit. */

import type { Suggestion } from "../protocol";
import { applied, inPoints, inUnits } from "../text";
import { messageOf } from "./notices";
import type { Workbench } from "./workbench";

export async function reword({ cursor, host, sync }: Workbench) {
  const segment = cursor.segment.value;
  if (!segment) return;
  const { id, target } = segment;
  // The empty span of an omission asks for what is missing there.
  const { start, end } = cursor.shown.value ?? cursor.selection.value;
  const isWhole = start === end && !cursor.shown.value;
  const waiting = { isWhole, options: [], note: "Asking the model…" };
  cursor.focus();
  cursor.ask(waiting);
  const answer = (options: Suggestion[], note: string) => {
    if (cursor.asked.value === waiting) cursor.ask({ isWhole, options, note });
  };
  try {
    await sync.settled();
    const span = isWhole ? null : inPoints(target.text, { start, end });
    const found = await host.request("apeqe/bilingual/reword", { id, span });
    const edits = found.map((each) => inUnits(target.text, each));
    const all = { start: 0, end: target.text.length, preferred: false, safe: false };
    if (!isWhole || !edits.length) {
      answer(edits, isWhole ? "It would leave this as it is." : "It has none for these words.");
    } else {
      answer([{ ...all, replacement: applied(target, edits) }, ...(edits[1] ? edits : [])], "");
    }
  } catch (error) {
    answer([], messageOf(error));
  }
}
