import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Text } from "../protocol";
import { OBJECT, spelled } from "../text";
import type { Alphabet } from "./alphabet";

let copied: { segment: string; text: Text } | undefined;

/** Tags survive cut and paste within their segment. Elsewhere they would mean something else. */
export function clipboard(segment: string, alphabet: Alphabet): Extension {
  const untagged = (text: string) => alphabet.decode(text).text.replaceAll(OBJECT, "");
  return [
    EditorView.clipboardOutputFilter.of((encoded) => {
      copied = { segment, text: alphabet.decode(encoded) };
      return spelled(copied.text);
    }),
    EditorView.clipboardInputFilter.of((input) => {
      const pasted = input.replace(/\r\n?/g, "\n");
      if (!copied || spelled(copied.text) !== pasted) return untagged(pasted);
      return copied.segment === segment ? alphabet.encode(copied.text) : untagged(copied.text.text);
    }),
  ];
}
