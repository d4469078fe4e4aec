import { insertNewline } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, type ChangeSet } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import type { Span, Text } from "../protocol";
import type { Caret, Point } from "../state/cursor";
import type { Stroke } from "../state/history";
import type { Segment } from "../state/job";
import { difference } from "../text";
import type { Mark } from "../view/marks";
import { Alphabet } from "./alphabet";
import { adoptSelection, isOnOuterLine, offsetAt, textAreaKeymap } from "./caret";
import { clipboard } from "./clipboard";
import { chips, invisibleCharacters, lineBreaks, marks, setMarks } from "./decorations";

export interface FieldEvents {
  /** What an input method is still composing is no part of `target`. */
  typed(target: Text, stroke: Stroke): void;
  selected(span: Span): void;
  /** The caret moved, and not by typing. */
  moved(): void;
  clicked(point: Point): void;
  /** An arrow key went past the first or last line. */
  left(direction: 1 | -1): void;
  /** Undo or redo was chosen from a menu of the browser. */
  travelled(way: "undo" | "redo"): void;
}

const CARET_MARGIN = 60;
/** Dead keys and Korean input methods compose letter by letter, which is typing like any other. */
const ONE_LETTER = /^[^\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]\p{M}*$/u;
const fromOutside = Annotation.define<true>();
const options = new Compartment();

function selectionOf(state: EditorState): Span {
  const { from, to } = state.selection.main;
  return { start: from, end: to };
}

function changesTo(wanted: string, state: EditorState): ChangeSet {
  const { start, end, text } = difference(state.doc.toString(), wanted);
  return state.changes({ from: start, to: end, insert: text });
}

function kindOf({ transactions }: ViewUpdate): Stroke["kind"] {
  const is = (event: string) => transactions.every((each) => each.isUserEvent(event));
  if (is("input.type")) return "insert";
  if (is("delete.backward")) return "backspace";
  return is("delete.forward") ? "delete" : "block";
}

/** The text field of one target, on CodeMirror. */
export class TargetField {
  private readonly view: EditorView;
  private readonly alphabet: Alphabet;
  /** The text as the job has it. */
  private settled: string;
  /** The state in which an input method began, and what it has made of that so far. */
  private composition: { start: EditorState; changes: ChangeSet } | undefined;

  constructor(
    parent: HTMLElement,
    segment: Segment,
    attributes: Record<string, string>,
    private readonly events: FieldEvents,
  ) {
    this.alphabet = new Alphabet(segment.source.text + segment.target.text);
    this.settled = this.alphabet.encode(segment.target);
    this.view = new EditorView({
      parent,
      doc: this.settled,
      extensions: [
        EditorState.lineSeparator.of("\n"),
        options.of([]),
        EditorView.lineWrapping,
        EditorView.cursorScrollMargin.of({ x: 0, y: CARET_MARGIN }),
        EditorView.contentAttributes.of(attributes),
        EditorView.domEventHandlers({
          // Not `click`, which is lost when the press redraws the word under the pointer.
          mouseup: (event, view) => {
            adoptSelection(view);
            events.clicked(event);
          },
          beforeinput: ({ inputType }) => {
            if (!inputType.startsWith("history")) return false;
            events.travelled(inputType === "historyUndo" ? "undo" : "redo");
            return true;
          },
          // After CodeMirror's own microtask, in which it reads the last of the composed text.
          compositionend: () => queueMicrotask(() => this.endComposition()),
        }),
        // Ahead of CodeMirror, which begins by deleting a selection of several lines.
        EditorView.domEventObservers({
          compositionstart: (_, { state }) => {
            this.composition ??= { start: state, changes: state.changes() };
          },
        }),
        EditorView.updateListener.of((update) => this.report(update)),
        keymap.of([
          { key: "ArrowUp", run: () => this.leave(-1) },
          { key: "ArrowDown", run: () => this.leave(1) },
          { key: "Shift-Enter", run: insertNewline },
          ...textAreaKeymap,
        ]),
        chips(this.alphabet),
        marks,
        lineBreaks,
        clipboard(segment, this.alphabet),
      ],
    });
    // The browser selects with the mouse, for the reason that it moves the caret.
    this.view.dom.addEventListener("mousedown", (event) => event.stopPropagation(), true);
    events.selected(selectionOf(this.view.state));
  }

  /** A redrawing would break off a composition, so that waits until it has ended. */
  show(target: Text, underlines: Mark[]) {
    this.settled = this.alphabet.encode(target);
    if (this.composition) return;
    this.view.dispatch({
      changes: changesTo(this.settled, this.view.state),
      effects: setMarks.of(underlines),
      annotations: fromOutside.of(true),
    });
  }

  configure(label: string, readOnly: boolean, showsSpaces: boolean) {
    const named = EditorView.contentAttributes.of({ "aria-label": label });
    this.view.dispatch({
      effects: options.reconfigure([
        named,
        EditorState.readOnly.of(readOnly),
        invisibleCharacters(showsSpaces),
      ]),
    });
  }

  place(caret: Caret) {
    const { length } = this.view.state.doc;
    const [anchor, head] =
      "x" in caret
        ? [offsetAt(this.view, caret)]
        : [Math.min(caret.start, length), Math.min(caret.end, length)];
    this.view.dispatch({
      selection: { anchor, head: head ?? anchor },
      scrollIntoView: !("x" in caret),
    });
  }

  focus() {
    this.view.focus();
  }

  destroy() {
    this.view.destroy();
  }

  private report(update: ViewUpdate) {
    const { changes, docChanged, startState, state, transactions } = update;
    const typed = docChanged && !transactions.some((each) => each.annotation(fromOutside));
    if (typed && this.composition) {
      this.composition.changes = this.composition.changes.compose(changes);
    } else if (typed) {
      this.settle(kindOf(update), selectionOf(startState));
    } else if (!this.composition && !state.selection.eq(startState.selection)) {
      this.events.selected(selectionOf(state));
      this.events.moved();
    }
  }

  private endComposition() {
    const { composition } = this;
    if (!composition) return;
    const { start, changes } = composition;
    const { text } = difference(start.doc.toString(), this.view.state.doc.toString());
    const meanwhile = changesTo(this.settled, start).map(changes);
    if (!meanwhile.empty) {
      this.view.dispatch({ changes: meanwhile, annotations: fromOutside.of(true) });
    }
    this.composition = undefined;
    this.settle(ONE_LETTER.test(text) ? "insert" : "block", selectionOf(start));
  }

  private settle(kind: Stroke["kind"], from: Span) {
    const to = selectionOf(this.view.state);
    this.settled = this.view.state.doc.toString();
    this.events.typed(this.alphabet.decode(this.settled), { kind, from, to });
    this.events.selected(to);
  }

  private leave(direction: 1 | -1): boolean {
    if (!isOnOuterLine(this.view, direction)) return false;
    this.events.left(direction);
    return true;
  }
}
