import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Tag, Text } from "../protocol";
import type { Segment } from "../state/job";
import { OBJECT, spelled } from "../text";
import type { Alphabet } from "./alphabet";

let copied: { segment: string; text: Text } | undefined;

const withPlainBreaks = (text: string) => text.replace(/\r\n?/g, "\n");

/** Notes the tags of what is being copied, and gives the plain text for the clipboard. */
export function copy(segment: string, text: Text): string {
  copied = { segment, text };
  return spelled(text);
}

/** Each tag becomes the source's tag of that name. One that the source lacks is left out. */
export function withTagsOf(source: Text, { text, tags }: Text): Text {
  const free = [...source.tags];
  const kept: Tag[] = [];
  let next = 0;
  const adapted = text.replaceAll(OBJECT, () => {
    const label = tags[next++]?.label;
    const index = free.findIndex((tag) => tag.label === label);
    if (index < 0) return "";
    kept.push(...free.splice(index, 1));
    return OBJECT;
  });
  return { text: adapted, tags: kept };
}

/** Tags survive copy, cut and paste. */
export function clipboard({ id, source }: Segment, alphabet: Alphabet): Extension {
  // CodeMirror would take the whole line.
  const nothingSelected = (_: Event, view: EditorView) => view.state.selection.main.empty;
  return [
    EditorView.domEventHandlers({ copy: nothingSelected, cut: nothingSelected }),
    EditorView.clipboardOutputFilter.of((encoded) => copy(id, alphabet.decode(encoded))),
    EditorView.clipboardInputFilter.of((input) => {
      const pasted = withPlainBreaks(input);
      if (!copied || withPlainBreaks(spelled(copied.text)) !== pasted) {
        return alphabet.decode(pasted).text.replaceAll(OBJECT, "");
      }
      return alphabet.encode(copied.segment === id ? copied.text : withTagsOf(source, copied.text));
    }),
  ];
}
