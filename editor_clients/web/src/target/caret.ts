/**
 * The browser decides where the caret goes, as it does in a text area. CodeMirror's own answers
 * differ from those in text of mixed directions, and in scripts that have no spaces.
 */

import { deleteCharBackwardStrict, standardKeymap } from "@codemirror/commands";
import { EditorSelection, type SelectionRange } from "@codemirror/state";
import type { Command, EditorView, KeyBinding, Rect } from "@codemirror/view";
import type { Point } from "../state/cursor";

type Way = "left" | "right" | "forward" | "backward";
type Unit = "character" | "word" | "line" | "lineboundary";

/** A chip or a marker has helper elements, at which the browser stops without passing any text. */
const MOST_IDLE_STOPS = 6;

/** The browser's selection, if it lies in the field. */
function browserSelection(view: EditorView): SelectionRange | undefined {
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = getSelection() ?? {};
  const inField = (node?: Node | null): node is Node => view.contentDOM.contains(node ?? null);
  if (!inField(anchorNode) || !inField(focusNode)) return undefined;
  const anchor = view.posAtDOM(anchorNode, anchorOffset);
  return EditorSelection.range(anchor, view.posAtDOM(focusNode, focusOffset));
}

const onSameLine = (view: EditorView, a: Rect | null, b: Rect | null) =>
  !a || !b || Math.abs(a.top - b.top) < view.defaultLineHeight / 2;

/** One offset ends a wrapped line and begins the next. Only a move shows which the caret is on. */
function withSide(view: EditorView, range: SelectionRange): SelectionRange {
  const { head, empty } = range;
  if (!empty || onSameLine(view, view.coordsAtPos(head, -1), view.coordsAtPos(head, 1)))
    return range;
  getSelection()?.modify("move", "backward", "lineboundary");
  if (browserSelection(view)?.head === head) return EditorSelection.cursor(head, 1);
  getSelection()?.modify("move", "forward", "lineboundary");
  return EditorSelection.cursor(head, -1);
}

/** Tells CodeMirror now what it would learn only after the next key has been handled. */
export function adoptSelection(view: EditorView, scrollIntoView = false) {
  const range = browserSelection(view);
  if (!range || view.compositionStarted) return;
  view.dispatch({ selection: EditorSelection.create([withSide(view, range)]), scrollIntoView });
}

function modify(view: EditorView, alter: "move" | "extend", way: Way, unit: Unit) {
  const before = view.state.selection.main;
  for (let stops = 0; stops < MOST_IDLE_STOPS; stops++) {
    getSelection()?.modify(alter, way, unit);
    if (unit.startsWith("line") || !browserSelection(view)?.eq(before)) return;
  }
}

function motion(keys: KeyBinding, way: Way, unit: Unit): KeyBinding {
  const command = (alter: "move" | "extend") => (view: EditorView) => {
    modify(view, alter, way, unit);
    // With no word left to go to, the browser leaves a selection as it is.
    const selection = getSelection();
    if (alter === "move" && selection?.isCollapsed === false) {
      selection.collapse(selection.focusNode, selection.focusOffset);
    }
    adoptSelection(view, true);
    return true;
  };
  return { ...keys, run: command("move"), shift: command("extend") };
}

const deleteWord =
  (way: Way): Command =>
  (view) => {
    if (view.state.readOnly) return true;
    if (view.state.selection.main.empty) modify(view, "extend", way, "word");
    const { from, to } = browserSelection(view) ?? view.state.selection.main;
    view.dispatch({ changes: { from, to }, selection: { anchor: from }, userEvent: "delete.word" });
    return true;
  };

export const textAreaKeymap: KeyBinding[] = [
  motion({ key: "ArrowLeft" }, "left", "character"),
  motion({ key: "ArrowRight" }, "right", "character"),
  motion({ key: "Mod-ArrowLeft", mac: "Alt-ArrowLeft" }, "left", "word"),
  motion({ key: "Mod-ArrowRight", mac: "Alt-ArrowRight" }, "right", "word"),
  motion({ key: "ArrowUp" }, "backward", "line"),
  motion({ key: "ArrowDown" }, "forward", "line"),
  motion({ key: "Home" }, "backward", "lineboundary"),
  motion({ key: "End" }, "forward", "lineboundary"),
  motion({ mac: "Cmd-ArrowLeft" }, "left", "lineboundary"),
  motion({ mac: "Cmd-ArrowRight" }, "right", "lineboundary"),
  { key: "Backspace", run: deleteCharBackwardStrict, shift: deleteCharBackwardStrict },
  { key: "Mod-Backspace", mac: "Alt-Backspace", run: deleteWord("backward") },
  { key: "Mod-Delete", mac: "Alt-Delete", run: deleteWord("forward") },
  ...standardKeymap,
];

/** The offset that a click would choose. A point beside the field counts as one at its edge. */
export function offsetAt(view: EditorView, point: Point): number {
  const { left, right, top, bottom } = view.contentDOM.getBoundingClientRect();
  const x = Math.max(left + 2, Math.min(point.x, right - 2));
  const y = Math.max(top + 2, Math.min(point.y, bottom - 2));
  const hit = "caretPositionFromPoint" in document && document.caretPositionFromPoint(x, y);
  return hit && view.contentDOM.contains(hit.offsetNode)
    ? view.posAtDOM(hit.offsetNode, hit.offset)
    : view.posAtCoords({ x, y }, false);
}

/** Whether the caret is on the first line (-1) or the last (1), as the text is wrapped. */
export function isOnOuterLine(view: EditorView, direction: 1 | -1): boolean {
  const { head, assoc } = view.state.selection.main;
  const edge = view.coordsAtPos(direction > 0 ? view.state.doc.length : 0);
  return onSameLine(view, view.coordsAtPos(head, assoc < 0 ? -1 : 1), edge);
}
