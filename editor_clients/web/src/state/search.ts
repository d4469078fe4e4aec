/** Finds words as they read, whatever their case, their spaces or the marks between them. */

import type { Span, Text } from "../protocol";

/** A tag, or the mark of a menu's access key: `_Open`, `&Open`, `~Open` or `開く(&O)`. */
const UNREAD = String.raw`(?:\ufffc|\([_&~]\w\)|[_&~](?![\s_&~]))*`;
const SPACE = String.raw`[\s\ufffc]+(?:[_&~]\ufffc*)?`;

const graphemes = new Intl.Segmenter();

const fold = (text: string) =>
  text
    .replace(/\p{Cf}/gu, "")
    .toLowerCase()
    .replaceAll("i\u0307", "i")
    .toUpperCase()
    .normalize("NFKC")
    .replace(/[‘’]/g, "'")
    .replace(/[\u2010\u2011]/g, "-");

const folded = new WeakMap<Text, string>();

function patternOf(search: string): RegExp {
  const literal = (letter: string) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const words = fold(search).split(/\s+/);
  return new RegExp(words.map((word) => Array.from(word, literal).join(UNREAD)).join(SPACE), "gu");
}

/** A test for the texts that contain `search`. */
export function matcher(search: string): (text: Text) => boolean {
  const pattern = patternOf(search);
  return (text) => {
    if (!folded.has(text)) folded.set(text, fold(text.text));
    return (folded.get(text) ?? "").search(pattern) >= 0;
  };
}

/** Where `search` stands in a text. */
export function hits(text: string, search: string): Span[] {
  if (!fold(search)) return [];
  let whole = "";
  /** For each unit of `whole`, the letter that it came from. */
  const origins: Span[] = [];
  for (const { segment, index } of graphemes.segment(text)) {
    whole += fold(segment);
    while (origins.length < whole.length)
      origins.push({ start: index, end: index + segment.length });
  }
  return [...whole.matchAll(patternOf(search))].map(({ 0: hit, index }) => ({
    start: origins[index]?.start ?? 0,
    end: origins[index + hit.length - 1]?.end ?? 0,
  }));
}
