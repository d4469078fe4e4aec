import type { Tag, Text } from "../protocol";
import { OBJECT, slice } from "../text";
import { invisibles, markOf } from "./invisibles";
import type { Mark } from "./marks";

interface Props {
  text: Text;
  marks?: Mark[];
  /** Tags to draw as missing from the other side. */
  missing?: Tag[];
  onPick?: (tag: Tag) => void;
  showsSpaces?: boolean;
}

const PATTERNS = { usual: invisibles(false), all: invisibles(true) };

function Run({ text, missing, onPick, showsSpaces }: Props) {
  const marked = (line: string) =>
    line
      .split(PATTERNS[showsSpaces ? "all" : "usual"])
      .map((piece, index) => (index % 2 ? <span {...markOf(piece)}>{piece}</span> : piece));
  return text.text.split(OBJECT).map((words, index) => {
    const tag = text.tags[index];
    const absent = tag && missing?.includes(tag);
    return [
      words
        .split(/(?=\n)/)
        .map((line) => [line.startsWith("\n") && <span class="break" />, marked(line)]),
      tag && (
        <span
          class={absent ? "chip missing" : "chip"}
          title={absent ? `${tag.label} is not in the translation. Click to insert it.` : tag.label}
          data-key={tag.key}
          data-label={tag.label}
          onClick={() => absent && onPick?.(tag)}
        >
          {tag.label}
        </span>
      ),
    ];
  });
}

/** A text with its tags as chips and its marks as styled spans. */
export function RichText({ text, marks = [], ...rest }: Props) {
  const ends = [0, text.text.length, ...marks.flatMap((mark) => [mark.start, mark.end])];
  const cuts = [...new Set(ends)].sort((a, b) => a - b);
  return cuts.map((start, index) => {
    const end = cuts[index + 1];
    const gaps = marks.filter((mark) => mark.start === start && mark.end === start);
    const over = marks.filter((mark) => mark.start <= start && start < mark.end);
    return [
      gaps.map((gap) => <span class={gap.className} />),
      end !== undefined && (
        <span class={over.map((mark) => mark.className).join(" ") || undefined}>
          <Run text={slice(text, start, end)} {...rest} />
        </span>
      ),
    ];
  });
}
