import { useLayoutEffect, useRef } from "preact/hooks";
import { Unread } from "../side/Files";
import type { Segment } from "../state/job";
import { EVERYTHING } from "../state/listing";
import type { Workbench } from "../state/workbench";
import { About } from "./About";
import { copyFromCell } from "./copying";
import { Icon } from "./Icon";
import { languagesOf } from "./languages";
import { SegmentRow } from "./SegmentRow";
import { Scope } from "./Toolbar";
import { useVirtualList } from "./useVirtualList";

/** Heights of a row, as shares of the list's. */
const ROW_SHARE = { tall: 0.35, fills: 0.75 };

function Empty({ bench }: { bench: Workbench }) {
  const state = bench.job.state.value;
  if (bench.job.totals.value.all) {
    return (
      <p class="empty">
        No segment matches.
        <button onClick={() => bench.cursor.widen(EVERYTHING)}>Show all segments</button>
      </p>
    );
  }
  if (state?.pending) return <p class="empty">Opening…</p>;
  const isRead = !state?.isFolder && !state?.unread.length;
  return (
    <div class="empty">
      {isRead
        ? "This file has no segments."
        : state.isFolder
          ? "No translation was found in this folder."
          : "This file could not be read as a translation."}
      <Unread bench={bench} />
    </div>
  );
}

export function Grid({ bench }: { bench: Workbench }) {
  const scroller = useRef<HTMLDivElement>(null);
  const ids = bench.listing.ids.value;
  const open = bench.cursor.index.value;
  const list = useVirtualList(scroller, ids, open);
  const rulesOnly = bench.job.rulesOnly.value;

  const isWatched = bench.job.isWatched.value;
  const fileOf = (segment?: Segment) =>
    bench.job.files.value.get(segment?.file ?? "")?.outline ?? bench.job.outline.value;
  const languagesIn = (segment?: Segment) =>
    languagesOf(fileOf(segment)?.sourceLang, segment?.targetLang ?? fileOf(segment)?.targetLang);
  const languages = languagesIn(bench.cursor.segment.value);
  const usual = bench.job.outline.value?.targetLang;

  const wish = bench.cursor.wish.value;
  const wasInSight = useRef(true);
  const reveal = () => {
    const room = scroller.current?.clientHeight ?? 0;
    const height = scroller.current?.querySelector(".row[aria-selected=true]")?.clientHeight ?? 0;
    // Within a row that fills the window, the text field scrolls to its caret.
    if (open < 0 || (height > room * ROW_SHARE.fills && bench.cursor.selection.peek().end > 0))
      return;
    list.scrollToIndex(open, { align: height > room * ROW_SHARE.tall ? "start" : "auto" });
  };

  useLayoutEffect(() => {
    const clicked = wish.caret && "x" in wish.caret;
    if (!clicked) reveal();
  }, [wish]);
  // New results can move the open row. The list follows it, unless the user has scrolled away.
  useLayoutEffect(() => {
    if (wasInSight.current) reveal();
  }, [ids]);
  useLayoutEffect(() => {
    const { range } = list;
    wasInSight.current = !range || (range.startIndex <= open && open <= range.endIndex);
  });

  return (
    <main class="segments">
      <Scope bench={bench} />
      {!ids.length && <Empty bench={bench} />}
      <div
        class="grid"
        hidden={!ids.length}
        role="grid"
        aria-label="Segments"
        aria-rowcount={ids.length + 1}
      >
        <div class="row heading" role="row" aria-rowindex={1}>
          <div class="number" role="columnheader">
            No.
          </div>
          <div role="columnheader">
            Source <span>{languages.source.name}</span>
          </div>
          <div role="columnheader">
            Translation <span>{languages.target.name}</span>
          </div>
          <div class="check" role="columnheader">
            Check
          </div>
          <div class="status" role="columnheader">
            Done
          </div>
        </div>
        <div
          class="scroller"
          ref={scroller}
          role="rowgroup"
          tabIndex={-1}
          onCopy={(event) => copyFromCell(bench.job, event.clipboardData) && event.preventDefault()}
          onDragStart={(event) => copyFromCell(bench.job, event.dataTransfer)}
        >
          <div class="rows" style={{ height: list.getTotalSize() }}>
            {list.getVirtualItems().map(({ index, key, start }) => {
              const segment = bench.job.get(ids[index] ?? null);
              if (!segment) return null;
              const own = languagesIn(segment);
              return (
                <div
                  key={key}
                  ref={list.measureElement}
                  class={
                    segment.editable || (isWatched && !segment.locked) ? "row" : "row read-only"
                  }
                  style={{ top: start }}
                  role="row"
                  aria-rowindex={index + 2}
                  aria-selected={index === open}
                  data-index={index}
                  data-id={segment.id}
                  data-number={segment.number}
                >
                  {segment.path && segment.path !== bench.job.get(ids[index - 1] ?? null)?.path && (
                    <div class="file-name" role="gridcell">
                      <Icon name="file" /> <bdi>{segment.path}</bdi>
                    </div>
                  )}
                  <SegmentRow
                    bench={bench}
                    segment={segment}
                    languages={own}
                    open={index === open}
                    rulesOnly={rulesOnly}
                  />
                  <About
                    segment={segment}
                    language={(segment.targetLang ?? usual) === usual ? null : own.target.name}
                  />
                </div>
              );
            })}
          </div>
        </div>
      </div>
    </main>
  );
}
