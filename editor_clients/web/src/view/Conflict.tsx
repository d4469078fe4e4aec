import type { Content } from "../protocol";
import type { Segment } from "../state/job";
import type { Workbench } from "../state/workbench";
import type { Languages } from "./languages";
import { RichText } from "./RichText";

interface Props {
  bench: Workbench;
  segment: Segment;
  languages: Languages;
}

const VERDICTS: Record<string, string> = { rejected: "rejected", "signed-off": "signed off" };

/** The versions of a segment that was changed in more than one place, to choose from. */
export function Conflict({ bench, segment, languages }: Props) {
  const { saved, rivals, locked, confirmable } = segment;
  if (!saved) return null;
  const progress = ({ confirmed }: Content) =>
    confirmable && (confirmed ? "confirmed" : "not confirmed");
  const choose = (keep: Content | null) => (event: MouseEvent) => {
    // The second half of a double click would hit whatever has moved under the pointer.
    if (event.detail > 1) return;
    bench.sync.resolve(segment, keep && { target: keep.target, confirmed: keep.confirmed });
    bench.cursor.open(segment);
  };
  const version = (owner: string, content: Content, status: string | false, action: string) => (
    <li>
      <span class="muted">{status ? `${owner}, ${status}` : owner}</span>
      <div class="text" lang={languages.target.tag} dir={languages.target.dir}>
        <RichText text={content.target} />
      </div>
      {(content === saved || !locked) && (
        <button onClick={choose(content === saved ? null : content)}>{action}</button>
      )}
    </li>
  );
  const verdict = locked ? "locked" : (VERDICTS[saved.status] ?? progress(saved));
  return (
    <div class="conflict warning" role="group" aria-label="Conflict" lang="en" dir="ltr">
      <strong>
        {locked
          ? "The file has locked this segment. Copy what you need from your version."
          : "This segment was also changed elsewhere. Which version stays?"}
      </strong>
      <ul>
        {version("In the file", saved, verdict, "Use the file’s version")}
        {rivals.map((rival) => version("Typed elsewhere", rival, progress(rival), "Use this one"))}
        {version("Yours", segment, progress(segment), "Keep mine")}
      </ul>
    </div>
  );
}
