import { useLayoutEffect, useRef } from "preact/hooks";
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
  const showFindingAtCaret = () => {
    const { start, end } = cursor.selection.value;
    cursor.hide();
    if (start === end) cursor.show(cursor.finding.value);
  };

  useLayoutEffect(() => {
    if (!parent.current) return;
    const attributes = {
      "aria-label": `Translation of segment ${segment.number}`,
      "aria-describedby": "open-source open-status",
      "data-gramm": "false",
    };
    const created = new TargetField(parent.current, segment, attributes, {
      typed: (target) => bench.type(segment.id, target),
      selected: (span) => (cursor.selection.value = span),
      clicked: showFindingAtCaret,
      left: (direction) => cursor.step(direction),
    });
    field.current = created;
    return () => created.destroy();
  }, [segment.id, segment.editable]);

  useLayoutEffect(() => {
    const latest = bench.job.get(segment.id) ?? segment;
    field.current?.show(latest.target, underlines(latest.findings, current));
  }, [segment, current]);

  useLayoutEffect(() => {
    if (wish.caret) field.current?.place(wish.caret);
    if (wish.caret && "x" in wish.caret) showFindingAtCaret();
    if (wish.focus) field.current?.focus();
  }, [wish, segment.editable]);

  return <div ref={parent} />;
}
