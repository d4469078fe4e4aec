import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Host } from "../host";
import type { Folder } from "../protocol";
import { messageOf } from "../state/notices";
import { moveByArrows, stop } from "../view/arrows";
import { Icon } from "../view/Icon";
import { Field, Modal } from "./Modal";

interface Props {
  host: Host;
  title: string;
  kind: "job" | "glossary" | "tm";
  /** The folder to begin in. */
  start: string;
  note?: ComponentChildren;
  onChoose: (path: string) => void | Promise<void>;
  onClose: () => void;
}

/** Lists this computer's folders, as a browser's own chooser would not tell a page the path. */
export function Chooser({ host, title, kind, start, note, onChoose, onClose }: Props) {
  const [folder, setFolder] = useState<Folder>();
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const list = useRef<HTMLUListElement>(null);
  const hasMoved = useRef(false);
  const attempt = (work: () => void | Promise<void>) =>
    void Promise.resolve()
      .then(work)
      .catch((failure: unknown) => setError(messageOf(failure)));
  const browse = async (path: string) => {
    const found = await host.request("apeqe/workbench/browse", { path, kind });
    if (found.file) return onChoose(found.file);
    setFolder(found);
    setError(undefined);
  };
  const go = (path: string) =>
    attempt(async () => {
      hasMoved.current = true;
      await browse(path);
      setTyped(undefined);
    });
  useLayoutEffect(() => attempt(() => browse(start).catch(() => browse(""))), []);
  useLayoutEffect(() => {
    if (hasMoved.current) list.current?.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  }, [folder]);

  const isTyped = typed !== undefined && typed !== folder?.path;
  const submit = () => (isTyped ? go(typed) : attempt(() => onChoose(folder?.path ?? "")));
  const entries = folder?.entries ?? [];
  return (
    <Modal
      title={title}
      class="chooser"
      note={note}
      error={error}
      action={isTyped || kind !== "job" ? "Open" : "Open this folder"}
      isReady={isTyped || (kind === "job" && !!folder)}
      onClose={onClose}
      onSubmit={submit}
    >
      <Field label="Path" isFirst value={typed ?? folder?.path ?? ""} onInput={setTyped} />
      <div class="browser">
        <ul aria-label="Places" onKeyDown={moveByArrows}>
          {folder?.places.map(({ name, path }, index) => (
            <li key={name}>
              <button
                type="button"
                class="item"
                aria-current={path === folder.path}
                {...stop(!index)}
                onClick={() => go(path)}
              >
                {name}
              </button>
            </li>
          ))}
        </ul>
        <ul ref={list} aria-label="In this folder" onKeyDown={moveByArrows}>
          {folder?.parent && (
            <li key={folder.path}>
              <button
                type="button"
                class="item muted"
                {...stop(!entries.length)}
                onClick={() => go(folder.parent ?? "")}
              >
                <Icon name="up" /> The folder above
              </button>
            </li>
          )}
          {entries.map(({ name, path, isFolder }, index) => (
            <li key={path}>
              {/* The second half of a double click would hit whatever has moved under the pointer. */}
              <button
                type="button"
                class="item"
                {...stop(!index)}
                onClick={({ detail }) => detail > 1 || go(path)}
              >
                <Icon name={isFolder ? "folder" : "file"} />
                <bdi>{name}</bdi>
                {isFolder && <span class="spoken">, a folder</span>}
              </button>
            </li>
          ))}
          {folder && !entries.length && (
            <li class="muted nothing">Nothing here that apeqe reads.</li>
          )}
        </ul>
      </div>
    </Modal>
  );
}
