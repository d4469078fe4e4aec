import { IS_MAC } from "../shortcuts";

const NAMES: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

export function Keys({ keys }: { keys: string }) {
  const names = keys.split("+").map((key) => NAMES[key] ?? key);
  return <kbd>{names.join("+")}</kbd>;
}
