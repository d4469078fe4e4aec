import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "../state/cursor";
import type { Segment } from "../state/job";
import type { Workbench } from "../state/workbench";
import { TargetField } from "../target/field";
import { underlines } from "./marks";

interface Props {
  bench: Workbench;
  segment: Segment;
}

/** The open segment's target. */
export function TargetEditor({ bench, segment }: Props) {
  const { cursor } = bench;
  const parent = useRef<HTMLDivElement>(null);
  const field = useRef<TargetField>();
  const wish = cursor.wish.value;
  const current = cursor.finding.value;
  const readOnly = !segment.editable || bench.isCutOff;
  const showsSpaces = bench.panels.showsSpaces.value;
  const showFindingAt = ({ x, y }: Point) => {
    const { start, end } = cursor.selection.value;
    const key = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-finding]")
      ?.dataset.finding;
    const findings = start === end ? cursor.segment.value?.findings : undefined;
    cursor.show(findings?.find((finding) => finding.key === key));
  };

  useLayoutEffect(() => {
    if (!parent.current) return;
    const attributes = {
      "aria-describedby": "open-source open-status",
      "data-gramm": "false",
    };
    const created = new TargetField(parent.current, segment, attributes, {
      typed: (target, stroke) => bench.type(segment.id, target, stroke),
      selected: (span) => (cursor.selection.value = span),
      moved: () => bench.endStep(),
      travelled: (way) => bench.travel(way),
      clicked: showFindingAt,
      left: (direction) => cursor.step(direction),
    });
    field.current = created;
    return () => created.destroy();
  }, [segment.id]);

  useLayoutEffect(
    () =>
      field.current?.configure(`Translation of segment ${segment.number}`, readOnly, showsSpaces),
    [segment.id, segment.number, readOnly, showsSpaces],
  );

  useLayoutEffect(() => {
    const latest = bench.job.get(segment.id) ?? segment;
    field.current?.show(latest.target, underlines(latest.findings, current));
  }, [segment, current]);

  useLayoutEffect(() => {
    if (wish.caret) field.current?.place(wish.caret);
    if (wish.caret && "x" in wish.caret) showFindingAt(wish.caret);
    if (wish.focus) field.current?.focus();
  }, [wish]);

  return <div class="field" ref={parent} onFocusIn={() => cursor.arrive()} />;
}
