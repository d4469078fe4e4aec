import {
  defaultRangeExtractor,
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
  type Range,
  type VirtualizerOptions,
} from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useReducer, useState } from "preact/hooks";

const ESTIMATED_ROW_HEIGHT = 52;
/** Keeps the segments before and after the open one in sight: shares of the window. */
const CONTEXT = { before: 0.14, after: 0.28 };

/** Lays out only the rows in sight, and the open one, which holds the keyboard's focus. */
export function useVirtualList(scroller: RefObject<HTMLElement>, ids: string[], open: number) {
  const [, redraw] = useReducer<number, null>((count) => count + 1, 0);
  const options: VirtualizerOptions<HTMLElement, HTMLElement> = {
    count: ids.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ESTIMATED_ROW_HEIGHT,
    getItemKey: useCallback((index: number) => ids[index] ?? index, [ids]),
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), Math.max(open, 0)])].sort((a, b) => a - b),
      [open],
    ),
    overscan: 8,
    scrollPaddingStart: CONTEXT.before * innerHeight,
    scrollPaddingEnd: CONTEXT.after * innerHeight,
    paddingEnd: CONTEXT.before * innerHeight,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => redraw(null),
  };
  const [list] = useState(() => new Virtualizer(options));
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), []);
  useLayoutEffect(() => list._willUpdate());
  return list;
}
