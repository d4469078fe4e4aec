import { IS_MAC } from "../shortcuts";

const NAMES: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

export const keyNames = (keys: string) => keys.replace(/\w+/g, (key) => NAMES[key] ?? key);

export const Keys = ({ keys }: { keys: string }) => <kbd>{keyNames(keys)}</kbd>;
