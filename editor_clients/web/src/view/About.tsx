import type { Segment } from "../state/job";
import { OBJECT } from "../text";

/** A key or a cell says where a text belongs. A number or a hash does not. */
const isTelling = (label: string) =>
  /\p{L}{2}|!/u.test(label) && !/[0-9a-f]{8}|_dc\d|_x0020_/iu.test(label);

function Length({ segment: { limit, target } }: { segment: Segment }) {
  if (!limit) return null;
  const text = target.text.replaceAll(OBJECT, "").normalize();
  const size = limit.inBytes ? new TextEncoder().encode(text).length : Array.from(text).length;
  return (
    <span class={size > limit.size ? "length error" : "length"}>
      {size} of {limit.size} {limit.inBytes ? "bytes" : "characters"}
    </span>
  );
}

/** The server sends the first four numbers. */
function form({ plural }: Segment): string | false {
  if (!plural) return false;
  const { category, counts } = plural;
  const samples = counts.join(", ") + (counts.length > 3 ? "…" : "");
  if (!category) return samples ? `Plural form for ${samples}` : "Plural form";
  return `Plural form “${category}”${samples && `, for ${samples}`}`;
}

/** What the file says of a segment. It always shows, so that opening a row moves no other. */
export function About({ segment, language }: { segment: Segment; language: string | null }) {
  const { member, context, note, limit } = segment;
  const label = segment.label.slice(member ? member.length + 1 : 0);
  const key = isTelling(label) && label !== context && label;
  const places = [language, key, context, form(segment)].filter(Boolean).join(" · ");
  if (!places && !note && !limit) return null;
  return (
    <div class="about" role="gridcell">
      <p title={[places, note].filter(Boolean).join("\n")}>
        {places && <bdi class="place">{places}</bdi>}
        {note && <bdi>{note}</bdi>}
      </p>
      <Length segment={segment} />
    </div>
  );
}
