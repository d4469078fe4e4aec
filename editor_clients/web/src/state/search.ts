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

const spaced = (text: string) => text.replace(/\s+/g, " ");

/** Most texts have no tag or mark to read past, and so need no pattern. */
const folded = new WeakMap<Text, { text: string; isPlain: boolean }>();

/** Folds a text once. Done as rows arrive, it spares a large job's first search the wait. */
export function prepared(text: Text) {
  let known = folded.get(text);
  if (!known) {
    const own = spaced(fold(text.text));
    folded.set(text, (known = { text: own, isPlain: !/[\ufffc_&~]/.test(own) }));
  }
  return known;
}

function patternOf(search: string): RegExp {
  const literal = (letter: string) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const words = fold(search).split(/\s+/);
  return new RegExp(words.map((word) => Array.from(word, literal).join(UNREAD)).join(SPACE), "gu");
}

/** A test for the texts that contain `search`. */
export function matcher(search: string): (text: Text) => boolean {
  const [pattern, words] = [patternOf(search), spaced(fold(search))];
  return (each) => {
    const { text, isPlain } = prepared(each);
    return isPlain ? text.includes(words) : text.search(pattern) >= 0;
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
