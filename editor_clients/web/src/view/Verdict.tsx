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
  empty: "Empty",
  locked: "Locked",
  "signed-off": "Signed off",
  untranslatable: "Not to be translated",
  key: "A key, not a text",
};

const percent = (share: number) => `${Math.round(share * 100)}%`;

/** In words, as a translator would take a percentage here for the rate of a match. */
function Risk({ segment: { risk, score, stage, findings } }: Pick<Props, "segment">) {
  const level = risk >= 0.6 ? "High" : risk >= 0.3 ? "Some" : "Low";
  const edits =
    stage === "rules"
      ? "No model has checked the meaning."
      : `About ${percent(score)} of the words may need an edit.`;
  return (
    <span
      class={level === "Low" && !findings.length ? "risk spoken" : "risk"}
      title={`Risk of an error that matters: ${percent(risk)}. ${edits}`}
    >
      {level} risk
    </span>
  );
}

/** What the check says of a segment. Only one that the model has seen can have "Nothing flagged". */
export function Verdict({ segment, rulesOnly }: Props) {
  const { findings, skipped, stage } = segment;
  if (skipped !== null) {
    return (
      <span class="verdict skipped" title="This segment is not checked">
        {SKIPPED[skipped] ?? skipped}
      </span>
    );
  }
  const unseen = rulesOnly ? "Rules only" : "Not checked yet";
  const [surest] = findings.toSorted((a, b) => b.confidence - a.confidence);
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
        <Risk segment={segment} />
      ) : surest ? (
        <span class="spoken">{unseen}</span>
      ) : (
        <span class="verdict waiting" title="No model has checked the meaning of this text">
          <span class="unseen" />
          {unseen}
        </span>
      )}
    </>
  );
}
