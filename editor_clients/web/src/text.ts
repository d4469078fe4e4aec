/** Texts with inline tags. Offsets here, as everywhere past `fromWire`, are UTF-16 units. */

import type { Content, Finding, Row, Span, Tag, Text } from "./protocol";

export const OBJECT = "\ufffc";

const countTags = (text: string) => text.split(OBJECT).length - 1;

export function slice({ text, tags }: Text, start: number, end = text.length): Text {
  const part = text.slice(start, end);
  const first = countTags(text.slice(0, start));
  return { text: part, tags: tags.slice(first, first + countTags(part)) };
}

export function replace(text: Text, span: Span, replacement: Text): Text {
  const parts = [slice(text, 0, span.start), replacement, slice(text, span.end)];
  return { text: parts.map((part) => part.text).join(""), tags: parts.flatMap((p) => p.tags) };
}

/** The edits are in text order, and do not overlap. */
export const applied = (text: Text, edits: (Span & { replacement: Text })[]) =>
  edits.reduceRight((result, edit) => replace(result, edit, edit.replacement), text);

export const sameText = (a: Text, b: Text) =>
  a.text === b.text && a.tags.every((tag, index) => tag.key === b.tags[index]?.key);

export const sameContent = (a: Content, b: Content) =>
  a.confirmed === b.confirmed && sameText(a.target, b.target);

/** The text as one would read it out, with each tag's label. */
export function spelled({ text, tags }: Text): string {
  let next = 0;
  return text.replaceAll(OBJECT, () => tags[next++]?.label ?? "");
}

/** The tags of the source that the target lacks, in the source's order. */
export function missingTags(source: Text, target: Text): Tag[] {
  const present = target.tags.map((tag) => tag.key);
  return source.tags.filter((tag) => {
    const index = present.indexOf(tag.key);
    if (index >= 0) present.splice(index, 1);
    return index < 0;
  });
}

const isLowSurrogate = (unit: number) => unit >= 0xdc00 && unit <= 0xdfff;

/** The one stretch of `before` that differs from `after`, and what stands there now. */
export function difference(before: string, after: string): Span & { text: string } {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  if (start > 0 && isLowSurrogate(before.charCodeAt(start))) start--;
  let tail = 0;
  while (tail < shorter - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (tail > 0 && isLowSurrogate(before.charCodeAt(before.length - tail))) tail--;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}

/** Carries findings across an edit until the server has seen it. Those that it touches go. */
export function moveFindings(findings: Finding[], before: string, after: string): Finding[] {
  if (before === after) return findings;
  const edit = difference(before, after);
  const shift = after.length - before.length;
  const untouched = (span: Span) => span.end < edit.start || span.start > edit.end;
  const move = <S extends Span>(span: S): S =>
    span.end < edit.start ? span : { ...span, start: span.start + shift, end: span.end + shift };
  return findings.filter(untouched).map((finding) => ({
    ...move(finding),
    suggestions: finding.suggestions.filter(untouched).map(move),
  }));
}

export function inPoints(text: string, { start, end }: Span): Span {
  const points = (offset: number) => Array.from(text.slice(0, offset)).length;
  return { start: points(start), end: points(end) };
}

export function inUnits<S extends Span>(text: string, span: S): S {
  const units = (offset: number) => Array.from(text).slice(0, offset).join("").length;
  return { ...span, start: units(span.start), end: units(span.end) };
}

/** Converts a row's offsets from code points to the units of JavaScript's strings. */
export function fromWire(row: Row): Row {
  const findings = row.findings.map((finding) => ({
    ...inUnits(row.target.text, finding),
    suggestions: finding.suggestions.map((suggestion) => inUnits(row.target.text, suggestion)),
    sourceSpans: finding.sourceSpans.map((span) => inUnits(row.source.text, span)),
  }));
  return { ...row, findings };
}

/** A text to look up or to list: on one line, and without its tags. */
export const words = (text: string) => text.replaceAll(OBJECT, "").replace(/\s+/g, " ").trim();

export const plainText = (text: string): Text => ({ text: text.replaceAll(OBJECT, ""), tags: [] });
