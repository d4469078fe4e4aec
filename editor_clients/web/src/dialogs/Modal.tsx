import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../view/Icon";

interface Props {
  title: string;
  class?: string;
  onClose: () => void;
  onSubmit: () => void;
  /** Stands before the buttons. */
  note?: ComponentChildren;
  error?: string | undefined;
  action: string;
  isReady?: boolean;
  children: ComponentChildren;
}

/** Enter submits it and Esc closes it. The keyboard starts at its `data-first` control. */
export function Modal({
  title,
  onClose,
  onSubmit,
  note,
  error,
  action,
  isReady = true,
  ...rest
}: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    const first = element?.querySelector<HTMLElement>("[data-first]");
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    return () => element?.close();
  }, []);
  const submit = (event: Event) => {
    event.preventDefault();
    if (isReady) onSubmit();
  };
  return (
    <dialog ref={dialog} class={`modal ${rest.class ?? ""}`} aria-labelledby={id} onClose={onClose}>
      <form onSubmit={submit}>
        <div class="modal-head">
          <h2 id={id}>{title}</h2>
          <button type="button" class="quiet" aria-label="Close" onClick={onClose}>
            <Icon name="close" />
          </button>
        </div>
        <div class="modal-body">{rest.children}</div>
        {error && (
          <p class="modal-error error" role="alert">
            {error}
          </p>
        )}
        <div class="modal-foot">
          <div class="modal-note">{note}</div>
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button class="primary" aria-disabled={!isReady} data-first="">
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput: (value: string) => void;
  hint?: string;
  isFirst?: boolean;
  list?: string;
  disabled?: boolean;
}

export function Field({ label, value, onInput, hint, isFirst, list, disabled }: FieldProps) {
  const id = useId();
  return (
    <div class="labelled">
      <label for={id}>{label}</label>
      <input
        id={id}
        dir="auto"
        autocomplete="off"
        spellcheck={false}
        list={list}
        disabled={disabled}
        value={value}
        data-first={isFirst ? "" : undefined}
        aria-describedby={hint && `${id}-hint`}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface SelectProps {
  label: string;
  value: string;
  options: [value: string, name: string][];
  onChange: (value: string) => void;
  disabled?: boolean;
}

export function Select({ label, value, options, onChange, disabled }: SelectProps) {
  const id = useId();
  return (
    <div class="labelled">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {options.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

interface TickProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}

export const Tick = ({ checked, onChange, children }: TickProps) => (
  <label class="tick">
    <input
      type="checkbox"
      checked={checked}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
    {children}
  </label>
);
