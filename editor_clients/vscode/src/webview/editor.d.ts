/** The bilingual editor, as built into ../web/static. */
declare module "apeqe-editor" {
  export function startEditor(root: HTMLElement, host: import("../../../web/src/host").Host): void;
}
