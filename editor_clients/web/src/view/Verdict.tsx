import type { Segment } from "../state/job";
import { counted } from "../state/notices";
import { certainty } from "./marks";

interface Props {
  segment: Segment;
  /** Whether no model is going to see the segment. */
  rulesOnly: boolean;
}

const SKIPPED: Record<string, string> = {
  missing: "Not in the translation",
  stale: "Not in the source",
};

/** What the check says of a segment. Only one that the model has seen can have "Nothing flagged". */
export function Verdict({ segment, rulesOnly }: Props) {
  const { findings, skipped, stage } = segment;
  if (skipped !== null)
    return <span class="verdict skipped">{SKIPPED[skipped] ?? `Skipped: ${skipped}`}</span>;

  const unseen = rulesOnly ? "Rules only" : "Not checked yet";
  const [surest] = findings.toSorted((a, b) => b.confidence - a.confidence);
  const [risk, score] = [segment.risk, segment.score].map((share) => Math.round(share * 100));
  return (
    <>
      {surest && (
        <span class={`verdict flagged ${certainty(surest)}`}>
          {counted(findings.length, "finding")}
        </span>
      )}
      {!surest && stage !== "rules" && (
        <span
          class="verdict unflagged"
          title="The checks miss some errors, so this can still be wrong"
        >
          Nothing flagged
        </span>
      )}
      {stage !== "rules" || (surest && rulesOnly) ? (
        <span
          class="score"
          title={`The risk of an error that matters. ${stage === "rules" ? unseen : `Likely to need an edit: ${score}% of the words`}.`}
        >
          <span class="spoken">Risk </span>
          {risk}%
        </span>
      ) : surest ? (
        <span class="score" title={unseen}>
          <span class="spoken">{unseen}</span>
          <span aria-hidden="true">–</span>
        </span>
      ) : (
        <span class="verdict waiting" title="No model has checked the meaning of this text">
          <span class="unseen" />
          {unseen}
        </span>
      )}
    </>
  );
}
