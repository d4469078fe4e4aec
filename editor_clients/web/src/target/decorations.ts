import { StateEffect, StateField, type Extension, type Range } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import type { Mark } from "../view/marks";
import type { Alphabet } from "./alphabet";

class Label extends WidgetType {
  constructor(
    private readonly className: string,
    private readonly text: string,
  ) {
    super();
  }

  override eq(other: Label) {
    return other.className === this.className && other.text === this.text;
  }

  override ignoreEvent() {
    return false;
  }

  toDOM() {
    const { className, text } = this;
    return Object.assign(document.createElement("span"), {
      className,
      textContent: text,
      title: text,
    });
  }
}

export function chips(alphabet: Alphabet): Extension {
  return EditorView.decorations.compute(["doc"], (state) => {
    const ranges: Range<Decoration>[] = [];
    for (const { 0: letter, index } of state.doc.toString().matchAll(/[\ue000-\uf8ff]/g)) {
      const tag = alphabet.tag(letter);
      const chip = tag && Decoration.replace({ widget: new Label("chip", tag.label) });
      if (chip) ranges.push(chip.range(index, index + 1));
    }
    return Decoration.set(ranges);
  });
}

export const setMarks = StateEffect.define<Mark[]>();

const decorate = ({ start, end, className }: Mark) =>
  start === end
    ? Decoration.widget({ widget: new Label(className, ""), side: 1 }).range(start)
    : Decoration.mark({ class: className }).range(start, end);

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(current, transaction) {
    const effect = transaction.effects.find((effect) => effect.is(setMarks));
    return effect
      ? Decoration.set(effect.value.map(decorate), true)
      : current.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
