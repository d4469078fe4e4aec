import { StateEffect, StateField, type Extension, type Range } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import type { Tag } from "../protocol";
import { invisibles, markOf } from "../view/invisibles";
import type { Mark } from "../view/marks";
import type { Alphabet } from "./alphabet";

class Label extends WidgetType {
  constructor(
    private readonly attributes: Record<string, string>,
    private readonly text = "",
  ) {
    super();
  }

  override eq(other: Label) {
    return JSON.stringify(other.attributes) === JSON.stringify(this.attributes);
  }

  override ignoreEvent() {
    return false;
  }

  toDOM() {
    const span = document.createElement("span");
    for (const [name, value] of Object.entries(this.attributes)) span.setAttribute(name, value);
    span.textContent = this.text;
    return span;
  }
}

const chip = ({ label }: Tag) =>
  Decoration.replace({ widget: new Label({ class: "chip", title: label }, label) });

export function chips(alphabet: Alphabet): Extension {
  return EditorView.decorations.compute(["doc"], (state) => {
    const ranges: Range<Decoration>[] = [];
    for (const { 0: letter, index } of state.doc.toString().matchAll(/[\ue000-\uf8ff]/g)) {
      const tag = alphabet.tag(letter);
      if (tag) ranges.push(chip(tag).range(index, index + 1));
    }
    return Decoration.set(ranges);
  });
}

const lineBreak = Decoration.widget({ widget: new Label({ class: "break" }), side: 2 });

export const lineBreaks = EditorView.decorations.compute(["doc"], (state) =>
  Decoration.set(
    Array.from(state.doc.toString().matchAll(/\n/g), ({ index }) => lineBreak.range(index)),
  ),
);

export const invisibleCharacters = (all: boolean) =>
  EditorView.decorations.compute(["doc"], (state) =>
    Decoration.set(
      Array.from(state.doc.toString().matchAll(invisibles(all)), ({ 0: character, index }) =>
        Decoration.mark({ attributes: markOf(character) }).range(index, index + 1),
      ),
    ),
  );

export const setMarks = StateEffect.define<Mark[]>();

function decorate({ start, end, className, finding = "" }: Mark): Range<Decoration> {
  const attributes = { class: className, "data-finding": finding };
  return start === end
    ? Decoration.widget({ widget: new Label(attributes), side: 1 }).range(start)
    : Decoration.mark({ attributes }).range(start, end);
}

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
