import { insertNewline, standardKeymap } from "@codemirror/commands";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Span, Text } from "../protocol";
import type { Caret, Point } from "../state/cursor";
import type { Segment } from "../state/job";
import { difference } from "../text";
import type { Mark } from "../view/marks";
import { Alphabet } from "./alphabet";
import { clipboard } from "./clipboard";
import { chips, marks, setMarks } from "./decorations";

export interface FieldEvents {
  typed(target: Text): void;
  selected(span: Span): void;
  clicked(point: Point): void;
  /** An arrow key went past the first or last line. */
  left(direction: 1 | -1): void;
}

const CARET_MARGIN = 60;
const fromOutside = Annotation.define<true>();

/** The text field of one target, on CodeMirror, which knows input methods and mixed directions. */
export class TargetField {
  private readonly view: EditorView;
  private readonly alphabet: Alphabet;

  constructor(
    parent: HTMLElement,
    segment: Segment,
    attributes: Record<string, string>,
    private readonly events: FieldEvents,
  ) {
    this.alphabet = new Alphabet(segment.source.text + segment.target.text);
    this.view = new EditorView({
      parent,
      doc: this.alphabet.encode(segment.target),
      extensions: [
        EditorState.lineSeparator.of("\n"),
        EditorState.readOnly.of(!segment.editable),
        EditorView.lineWrapping,
        EditorView.cursorScrollMargin.of({ x: 0, y: CARET_MARGIN }),
        EditorView.contentAttributes.of(attributes),
        // Not `click`, which is lost when the press redraws the word under the pointer.
        EditorView.domEventHandlers({ mouseup: (event) => events.clicked(event) }),
        EditorView.updateListener.of((update) => {
          const outside = update.transactions.some((change) => change.annotation(fromOutside));
          if (update.docChanged && !outside) {
            events.typed(this.alphabet.decode(update.state.doc.toString()));
          }
          if (update.docChanged || update.selectionSet) this.reportSelection();
        }),
        keymap.of([
          { key: "ArrowUp", run: () => this.leave(-1) },
          { key: "ArrowDown", run: () => this.leave(1) },
          { key: "Shift-Enter", run: insertNewline },
          ...standardKeymap,
        ]),
        chips(this.alphabet),
        marks,
        clipboard(segment.id, this.alphabet),
      ],
    });
    this.reportSelection();
  }

  show(target: Text, underlines: Mark[]) {
    const { start, end, text } = difference(
      this.view.state.doc.toString(),
      this.alphabet.encode(target),
    );
    this.view.dispatch({
      changes: { from: start, to: end, insert: text },
      effects: setMarks.of(underlines),
      annotations: fromOutside.of(true),
    });
  }

  place(caret: Caret) {
    const { length } = this.view.state.doc;
    const [anchor, head] =
      "x" in caret
        ? [this.view.posAtCoords(caret, false)]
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

  private reportSelection() {
    const { from, to } = this.view.state.selection.main;
    this.events.selected({ start: from, end: to });
  }

  private leave(direction: 1 | -1): boolean {
    const { view } = this;
    const caret = view.state.selection.main;
    const here = view.coordsAtPos(caret.head, caret.assoc < 0 ? -1 : 1);
    const edge = view.coordsAtPos(direction > 0 ? view.state.doc.length : 0);
    if (here && edge && Math.abs(here.top - edge.top) > view.defaultLineHeight / 2) return false;
    this.events.left(direction);
    return true;
  }
}
