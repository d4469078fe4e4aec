import type { Finding, Span } from "../protocol";
import { hits } from "../state/search";

/** A stretch of text to style. An empty one is drawn as a marker in the gap. */
export interface Mark extends Span {
  className: string;
  /** The key of the finding that it stands for. */
  finding?: string;
}

export function certainty({ confidence }: Finding): "high" | "medium" | "low" {
  if (confidence >= 0.8) return "high";
  return confidence >= 0.6 ? "medium" : "low";
}

export const underlines = (findings: Finding[], current?: Finding): Mark[] =>
  findings.map((finding) => ({
    start: finding.start,
    end: finding.end,
    finding: finding.key,
    className: [
      finding.start === finding.end ? "gap" : "underline",
      certainty(finding),
      finding.key === current?.key ? "current" : "",
    ].join(" "),
  }));

export const lit = (finding?: Finding): Mark[] =>
  (finding?.sourceSpans ?? []).map((span) => ({ ...span, className: "lit" }));

export const searchHits = (text: string, search: string): Mark[] =>
  hits(text, search).map((span) => ({ ...span, className: "hit" }));
