import { useLayoutEffect, useRef } from "preact/hooks";
import { EVERYTHING } from "../state/listing";
import type { Workbench } from "../state/workbench";
import type { Languages } from "./languages";
import { SegmentRow } from "./SegmentRow";
import { useVirtualList } from "./useVirtualList";

const WITHOUT_MODEL = ["modelMissing", "noModel", "modelFailed"];

function Empty({ bench }: { bench: Workbench }) {
  if (!bench.job.totals.value.all) return <p class="empty">This file has no segments.</p>;
  return (
    <p class="empty">
      No segment matches.
      <button onClick={() => bench.cursor.list(EVERYTHING)}>Show all segments</button>
    </p>
  );
}

export function Grid({ bench, languages }: { bench: Workbench; languages: Languages }) {
  const scroller = useRef<HTMLDivElement>(null);
  const ids = bench.listing.ids.value;
  const open = bench.cursor.index.value;
  const list = useVirtualList(scroller, ids, open);
  const rulesOnly = WITHOUT_MODEL.includes(bench.job.checking.value?.state ?? "");

  useLayoutEffect(() => {
    const caret = bench.cursor.wish.value.caret;
    const clicked = caret && "x" in caret;
    if (open >= 0 && !clicked) list.scrollToIndex(open);
  }, [open, bench.cursor.wish.value]);

  return (
    <main class="grid" role="grid" aria-label="Segments" aria-rowcount={ids.length + 1}>
      <div class="row heading" role="row" aria-rowindex={1}>
        <div class="number" role="columnheader" aria-label="Number">
          #
        </div>
        <div role="columnheader">
          Source <span>{languages.source.name}</span>
        </div>
        <div role="columnheader">
          Translation <span>{languages.target.name}</span>
        </div>
        <div class="check" role="columnheader">
          Check <span>Score</span>
        </div>
        <div class="status" role="columnheader">
          Done
        </div>
      </div>
      <div class="scroller" ref={scroller} tabIndex={-1}>
        {!ids.length && <Empty bench={bench} />}
        <div class="rows" role="rowgroup" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, key, start }) => {
            const segment = bench.job.get(ids[index] ?? null);
            if (!segment) return null;
            return (
              <div
                key={key}
                ref={list.measureElement}
                class={segment.editable ? "row" : "row read-only"}
                style={{ top: start }}
                role="row"
                aria-rowindex={index + 2}
                aria-selected={index === open}
                data-index={index}
                data-number={segment.number}
              >
                <SegmentRow
                  bench={bench}
                  segment={segment}
                  languages={languages}
                  open={index === open}
                  rulesOnly={rulesOnly}
                />
              </div>
            );
          })}
        </div>
      </div>
    </main>
  );
}
