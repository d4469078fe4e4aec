import { useLayoutEffect } from "preact/hooks";
import type { Asked } from "../state/cursor";
import type { Segment } from "../state/job";
import type { Workbench } from "../state/workbench";
import { Keys } from "./Keys";
import type { Languages } from "./languages";
import { Options, spokenChoice, useCard } from "./Suggestions";

interface Props {
  bench: Workbench;
  segment: Segment;
  asked: Asked;
  languages: Languages;
}

/** What the model offers on request: for some words, or for the whole translation. */
export function Wordings({ bench, segment, asked: { isWhole, options, note }, languages }: Props) {
  const title = isWhole ? "The model’s post-edit" : "Other wordings";
  const offer = spokenChoice(segment, options, bench.cursor.choice.value) ?? note;
  const card = useCard([offer]);
  useLayoutEffect(() => {
    bench.notices.spoken.value = `${title}. ${offer}`;
  }, [offer]);
  return (
    <div
      ref={card}
      class="suggestions wordings info"
      role="dialog"
      aria-label={title}
      lang="en"
      dir="ltr"
      onMouseDown={(event) => event.preventDefault()}
    >
      <div class="suggestions-head">
        <strong>{title}</strong>
        {options.length > 0 && <span>For you to judge</span>}
      </div>
      {options.length ? (
        <Options
          bench={bench}
          segment={segment}
          suggestions={options}
          languages={languages}
          isFirstWhole={isWhole}
        />
      ) : (
        <p class="muted">{note}</p>
      )}
      <div class="suggestions-foot">
        {options.length > 0 && (
          <button class="primary" tabIndex={-1} onClick={() => bench.accept()}>
            {bench.job.isWatched.value ? "Copy" : "Accept"} <Keys keys="Enter" />
          </button>
        )}
        <button class="quiet" tabIndex={-1} onClick={() => bench.cursor.hide()}>
          Close <Keys keys="Escape" />
        </button>
      </div>
    </div>
  );
}
