import { useState } from "preact/hooks";
import type { Segment } from "../state/job";
import { messageOf } from "../state/notices";
import type { Workbench } from "../state/workbench";
import { words } from "../text";
import { capitalised } from "../view/plain";
import { Field, Modal } from "./Modal";

interface Props {
  bench: Workbench;
  segment: Segment;
  source: string;
  target: string;
}

export function Term({ bench, segment, source, target }: Props) {
  const [term, setTerm] = useState({ source, target, forbidden: "" });
  const [error, setError] = useState<string>();
  const close = () => (bench.panels.dialog.value = null);
  const add = async () => {
    try {
      await bench.host.request("apeqe/bilingual/term", { id: segment.id, ...term });
    } catch (failure) {
      return setError(capitalised(messageOf(failure)));
    }
    close();
    bench.panels.termsAdded.value++;
    bench.notices.flash(`Added to the glossary: ${term.source} → ${term.target}`);
  };
  return (
    <Modal
      title="Add a term"
      class="narrow"
      note="Your terms get a file of their own."
      error={error}
      action="Add"
      isReady={!!term.source.trim() && !!term.target.trim()}
      onClose={close}
      onSubmit={() => void add()}
    >
      <p class="soft" dir="auto">
        {words(segment.source.text)}
      </p>
      <div class="fields">
        <Field
          label="Source term"
          isFirst={!source}
          value={term.source}
          onInput={(source) => setTerm({ ...term, source })}
        />
        <Field
          label="Its translation"
          isFirst
          value={term.target}
          onInput={(target) => setTerm({ ...term, target })}
        />
      </div>
      <Field
        label="A translation to avoid, if any"
        hint="Write the terms as a dictionary would. Their other forms are found too."
        value={term.forbidden}
        onInput={(forbidden) => setTerm({ ...term, forbidden })}
      />
    </Modal>
  );
}
