import { diffArrays } from "diff";
import { useMemo } from "preact/hooks";
import { plainText } from "../text";
import { RichText } from "./RichText";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const PATIENCE_MS = 50;

const tokens = (text: string) =>
  Array.from(segmenter.segment(plainText(text).text), (s) => s.segment);

/** A stretch that stays, or one that is exchanged. */
type Stretch = string | { old: string; fresh: string };

function compare(before: string, after: string): Stretch[] {
  const parts = diffArrays(tokens(before), tokens(after), { timeout: PATIENCE_MS });
  if (!parts) return [{ old: before, fresh: after }];
  const stretches: Stretch[] = [];
  parts.forEach(({ value, added, removed }, index) => {
    const [text, last] = [value.join(""), stretches.at(-1)];
    // A space between two changed words does not part them.
    const joins = text === " " && typeof last === "object" && index + 1 < parts.length;
    if (!added && !removed && !joins) return stretches.push(text);
    const change = typeof last === "object" ? last : { old: "", fresh: "" };
    if (change !== last) stretches.push(change);
    if (!added) change.old += text;
    if (!removed) change.fresh += text;
  });
  return stretches;
}

/** Two texts as one, word by word: what went is struck out, and what came is marked. */
export function Changes({ before, after }: { before: string; after: string }) {
  const draw = (text: string) => <RichText text={plainText(text)} />;
  return useMemo(() => compare(before, after), [before, after]).map((stretch) =>
    typeof stretch === "string"
      ? draw(stretch)
      : [
          stretch.old && <del>{draw(stretch.old)}</del>,
          stretch.fresh && <ins>{draw(stretch.fresh)}</ins>,
        ],
  );
}
