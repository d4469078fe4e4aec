/** Changes to many segments, which are shown before they are made. */

import type { Finding, Suggestion, Text } from "../protocol";
import { applied, plainText, sameText } from "../text";
import type { Segment } from "./job";

export interface Proposal {
  segment: Segment;
  target: Text;
  /** Whether it is made unless the translator says no. */
  isLikely: boolean;
  confirms?: boolean;
}

/** What the model or the dictionary offers is too often wrong to be taken unasked. */
const GUESSED: Finding["kind"][] = ["word", "omission", "spelling"];

const canChange = (segment: Segment) => segment.editable && !segment.conflict;

/** The segments with the same source and another translation, each given this one's. */
export function repetitions(segments: readonly Segment[], from: Segment): Proposal[] {
  const places = from.target.tags.map(({ key }) =>
    from.source.tags.findIndex((t) => t.key === key),
  );
  const form = JSON.stringify(from.plural);
  if (!from.target.text || places.includes(-1)) return [];
  const isAlike = (segment: Segment) =>
    segment.source.text === from.source.text &&
    segment.targetLang === from.targetLang &&
    JSON.stringify(segment.plural) === form &&
    // Tags are numbered anew in each segment, but an opening one is no closing one.
    segment.source.tags.every(
      ({ key }, n) => (key[0] === "/") === (from.source.tags[n]?.key[0] === "/"),
    );
  return segments
    .filter((segment) => isAlike(segment) && segment.id !== from.id && canChange(segment))
    .map((segment) => ({
      segment,
      target: { text: from.target.text, tags: places.flatMap((n) => segment.source.tags[n] ?? []) },
      isLikely: !segment.confirmed,
      confirms: true,
    }))
    .filter(({ segment, target }) => !sameText(segment.target, target));
}

/** The first suggestion of each of a rule's findings. */
export function fixes(segments: readonly Segment[], rule: string): Proposal[] {
  return segments.flatMap((segment) => {
    const findings = segment.findings.filter((each) => each.rule === rule);
    const offered = findings.flatMap(({ suggestions }) => suggestions.slice(0, 1));
    const edits: Suggestion[] = [];
    for (const edit of offered.sort((a, b) => a.start - b.start)) {
      if (edit.start > (edits.at(-1)?.end ?? -1)) edits.push(edit);
    }
    if (!edits.length || !canChange(segment)) return [];
    const isGuess = findings.some(({ kind }) => GUESSED.includes(kind));
    const isLikely = !isGuess || edits.every(({ preferred }) => preferred);
    return [{ segment, target: applied(segment.target, edits), isLikely }];
  });
}

export interface Replacing {
  find: string;
  replacement: string;
  matchCase: boolean;
  wholeWords: boolean;
}

/** What a program fills in, such as `{file}`, `%(name)s` or `<b>`, where a file has it as text. */
const CODE = /\{[\w.]+\}|%\(\w+\)\w|%(?:\d+\$)?[a-z]|<\/?\w+|&\w+;/g;

/** In any case, a hit that starts with a capital gives its replacement one. */
function inCaseOf(hit: string, { find, replacement, matchCase }: Replacing): string {
  if (matchCase || hit === find || !/^\p{Lu}/u.test(hit)) return replacement;
  if (hit.length > 1 && !/\p{Ll}/u.test(hit)) return replacement.toUpperCase();
  return replacement.replace(/^./u, (first) => first.toUpperCase());
}

export function replacements(segments: readonly Segment[], how: Replacing): Proposal[] {
  const find = plainText(how.find).text;
  if (!find) return [];
  const literal = find.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const letter = String.raw`[\p{L}\p{M}\p{N}]`;
  const source = how.wholeWords ? `(?<!${letter})${literal}(?!${letter})` : literal;
  const pattern = new RegExp(source, how.matchCase ? "gu" : "giu");
  return segments.flatMap((segment) => {
    const { text } = segment.target;
    if (text.search(pattern) < 0 || !canChange(segment)) return [];
    const codes = [...text.matchAll(CODE)];
    const edits = [...text.matchAll(pattern)]
      .map(({ 0: hit, index }) => ({
        start: index,
        end: index + hit.length,
        replacement: plainText(inCaseOf(hit, how)),
      }))
      // A placeholder is only replaced by a search for the whole of it.
      .filter(({ start, end }) => {
        const cuts = ({ 0: code, index }: RegExpExecArray) =>
          [start, end].some((edge) => index < edge && edge < index + code.length);
        return !codes.some(cuts);
      });
    const target = applied(segment.target, edits);
    return sameText(target, segment.target) ? [] : [{ segment, target, isLikely: true }];
  });
}
