import { useState } from "preact/hooks";
import { Needs } from "../home/Needs";
import type { Choices, Setup } from "../protocol";
import { messageOf } from "../state/notices";
import type { Workbench } from "../state/workbench";
import { Icon } from "../view/Icon";
import { language, languageOptions } from "../view/languages";
import { capitalised } from "../view/plain";
import { useAnswer } from "../view/useAnswer";
import { Chooser } from "./Chooser";
import { ColumnChooser } from "./ColumnChooser";
import { Field, Modal, Select } from "./Modal";

const LISTS = {
  glossary: ["Glossaries", "Add a glossary", "Required and forbidden terms, as TBX, Excel or CSV."],
  tm: [
    "Reference memories",
    "Add a reference memory",
    "Earlier translations, as TMX or a bilingual file.",
  ],
} as const;
const OF_READING = ["sourceLang", "targetLang", "onlyLang", "columns"];

const keyOf = (name: string) => name.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`);

/** As `apeqe.toml` has them. */
function written({ columns, ...rest }: Partial<Choices>): Record<string, unknown> {
  if (!columns) return columns === null ? { ...rest, columns } : rest;
  const { source, target, firstRow, sheet } = columns;
  return { ...rest, columns: { source, target, first_row: firstRow, ...(sheet && { sheet }) } };
}

interface ListProps {
  kind: keyof typeof LISTS;
  paths: string[];
  isFixed: boolean;
  onChange: (paths: string[]) => void;
  onAdd: () => void;
}

function FileList({ kind, paths, isFixed, onChange, onAdd }: ListProps) {
  const [title, add, hint] = LISTS[kind];
  return (
    <section>
      <h3>{title}</h3>
      {!paths.length && <small>{hint}</small>}
      <ul class="paths">
        {paths.map((path) => {
          const name = path.split(/[/\\]/).at(-1) ?? path;
          return (
            <li key={path} title={path}>
              <Icon name="file" />
              <bdi>{name}</bdi>
              <button
                type="button"
                class="quiet"
                disabled={isFixed}
                aria-label={`Stop using ${name}`}
                onClick={() => onChange(paths.filter((each) => each !== path))}
              >
                <Icon name="close" />
              </button>
            </li>
          );
        })}
      </ul>
      <button type="button" disabled={isFixed} onClick={onAdd}>
        {add}…
      </button>
    </section>
  );
}

function Form({ bench, name, setup }: { bench: Workbench; name: string; setup: Setup }) {
  const { host, job, panels } = bench;
  const [changes, setChanges] = useState<Partial<Choices>>({});
  const [adding, setAdding] = useState<keyof typeof LISTS>();
  const [error, setError] = useState<string>();
  const choices = { ...setup, ...changes };
  const set =
    <K extends keyof Choices>(key: K) =>
    (value: Choices[K]) =>
      setChanges({ ...changes, [key]: value });
  const isFixed = (key: keyof Choices) => setup.fixed.includes(keyOf(key));

  const files = [...job.files.value.values()];
  const own = name
    ? files.find((file) => file.name === name)
    : job.files.value.get(bench.cursor.segment.value?.file ?? "");
  const targets = [...new Set(files.flatMap(({ outline }) => outline.targetLang ?? []))];
  // To name one target for files in several languages would mislabel the others.
  const isMixed = !name && !!job.state.value?.isFolder && (targets.length > 1 || !!setup.onlyLang);
  const side = (key: "sourceLang" | "targetLang", label: string) => {
    const found = !setup[key] && own?.outline[key];
    const usual = found ? `As the file says: ${language(found).name}` : "As the file says";
    return (
      <Select
        label={label}
        value={choices[key]}
        options={[["", usual], ...languageOptions([choices[key]])]}
        disabled={isFixed(key)}
        onChange={set(key)}
      />
    );
  };
  const source = choices.sourceLang || own?.outline.sourceLang;
  const target = choices.onlyLang || choices.targetLang || own?.outline.targetLang;

  const close = () => (panels.dialog.value = null);
  const save = async () => {
    const keys = Object.keys(changes);
    if (!keys.length) return close();
    if (job.totals.value.unsaved && keys.some((key) => OF_READING.includes(key))) {
      return setError("Save your changes first: other languages or columns give other segments.");
    }
    try {
      await host.request("apeqe/workbench/setup", { name, values: written(changes) });
      location.reload();
    } catch (failure) {
      setError(capitalised(messageOf(failure)));
    }
  };
  const note = (
    <>
      Kept in <bdi>{setup.file}</bdi>
      {!name &&
        setup.file.endsWith("apeqe.toml") &&
        ". Glossaries, memories and client hold for all jobs below it"}
      {(Object.keys(setup) as (keyof Choices)[]).some(isFixed) &&
        ". What the command line has set cannot be changed here."}
    </>
  );
  return (
    <>
      <Modal
        title={name ? `Settings of ${name}` : "Settings of this job"}
        class="settings"
        note={note}
        error={error}
        action="Apply"
        onClose={close}
        onSubmit={() => void save()}
      >
        <section>
          <h3>Languages</h3>
          <div class="fields">
            {isMixed ? (
              <Select
                label="Review the translations into"
                value={choices.onlyLang}
                options={[
                  ["", "Every language"],
                  ...languageOptions([...targets, setup.onlyLang], []),
                ]}
                onChange={set("onlyLang")}
              />
            ) : (
              [side("sourceLang", "Source language"), side("targetLang", "Target language")]
            )}
          </div>
          {source && target && files.length > 0 && (
            <Needs host={host} source={source} target={target} />
          )}
        </section>
        <ColumnChooser sheets={setup.sheets} columns={choices.columns} onChange={set("columns")} />
        {!name && (
          <>
            <div class="fields">
              {(["glossary", "tm"] as const).map((kind) => (
                <FileList
                  kind={kind}
                  paths={choices[kind]}
                  isFixed={isFixed(kind)}
                  onChange={set(kind)}
                  onAdd={() => setAdding(kind)}
                />
              ))}
            </div>
            <section>
              <h3>Client</h3>
              <Field
                label="The client’s name"
                hint="Jobs of one client share what apeqe learns from you. With “off”, nothing is learnt."
                list="clients"
                value={choices.memory}
                disabled={isFixed("memory")}
                onInput={set("memory")}
              />
              <datalist id="clients">
                {setup.clients.map((client) => (
                  <option value={client} />
                ))}
              </datalist>
            </section>
          </>
        )}
      </Modal>
      {adding && (
        <Chooser
          host={host}
          title={LISTS[adding][1]}
          kind={adding}
          start={setup.folder}
          onClose={() => setAdding(undefined)}
          onChoose={(path) => {
            set(adding)([...new Set([...choices[adding], path])]);
            setAdding(undefined);
          }}
        />
      )}
    </>
  );
}

/** Of the job, or of the file with this name in it. */
export function Settings({ bench, name }: { bench: Workbench; name: string }) {
  const ask = () =>
    bench.host.request("apeqe/workbench/setup", { name, values: {} }).catch((error: unknown) => {
      bench.panels.dialog.value = null;
      bench.notices.fail(error);
    });
  const { value: setup } = useAnswer(ask, [name]);
  return setup ? <Form bench={bench} name={name} setup={setup} /> : null;
}
