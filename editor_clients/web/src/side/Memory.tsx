import { useComputed } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Lesson } from "../protocol";
import { counted } from "../state/notices";
import type { Workbench } from "../state/workbench";
import { words } from "../text";
import { Changes } from "../view/Changes";
import { Icon } from "../view/Icon";
import { capitalised } from "../view/plain";
import { useAnswer } from "../view/useAnswer";

/** It stays in the list once it is removed, so that this can be undone. */
function Learnt({
  bench,
  lesson: { key, source, mt, target },
}: {
  bench: Workbench;
  lesson: Lesson;
}) {
  const [isRemoved, setRemoved] = useState(false);
  const toggle = () =>
    bench.host.request("apeqe/bilingual/forget", { key, forgotten: !isRemoved }).then(
      () => setRemoved(!isRemoved),
      (error: unknown) => bench.notices.fail(error),
    );
  return (
    <li class="card">
      <small class="card-head">
        <span class="grows" role="status">
          {isRemoved ? "Removed" : mt === target ? "Confirmed as it was" : "Corrected"}
        </span>
        <button class="link" onClick={() => void toggle()}>
          {isRemoved ? "Undo" : "Remove"}
        </button>
      </small>
      <p class="soft" dir="auto">
        {words(source)}
      </p>
      {!isRemoved && (
        <p class="changes" dir="auto">
          <Changes before={mt} after={target} />
        </p>
      )}
    </li>
  );
}

/** What the job's memory has learnt from the translator. */
export function Memory({ bench }: { bench: Workbench }) {
  const { host, job, sync } = bench;
  const [search, setSearch] = useState("");
  const name = job.memory.value;
  // Confirming, saving and going on may each have taught something.
  const moment = useComputed(() => {
    const { confirmed, unsaved } = job.totals.value;
    return [confirmed, unsaved, bench.cursor.segment.value?.id].join();
  }).value;
  const ask = async () => {
    await sync.settled();
    return host.request("apeqe/bilingual/lessons", { search });
  };
  const { value, error } = useAnswer(
    () => (name === null ? undefined : ask()),
    [name, search, moment],
  );
  const { lessons = [], total = 0, dismissals = 0 } = value ?? {};
  return (
    <>
      <h2>What apeqe has learnt</h2>
      {name === null ? (
        <p class="aside">The memory is switched off for this job.</p>
      ) : (
        <div class="scrolls">
          <label class="search">
            <Icon name="search" />
            <input
              type="search"
              dir="auto"
              aria-label="Search the memory"
              placeholder="Search the memory"
              autocomplete="off"
              spellcheck={false}
              value={search}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
          </label>
          <p class="aside">
            {error && capitalised(error)}
            {value &&
              !total &&
              (search
                ? "No segment has this."
                : "Nothing yet. Correct a segment and confirm it: the correction is then offered wherever the error recurs.")}
            {total > 0 &&
              `${counted(total, "segment")}${total > lessons.length ? `; here are the latest ${lessons.length}` : ""}.`}
            {dismissals > 0 && !search && ` ${counted(dismissals, "finding")} dismissed.`}
          </p>
          <ul>
            {lessons.map((lesson) => (
              <Learnt key={lesson.key} bench={bench} lesson={lesson} />
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
