/** Characters that cannot be seen, or that look like a plain space and are none. */

const NAMES: Record<string, string> = {
  "\t": "Tab",
  "\u00a0": "No-break space",
  "\u202f": "Narrow no-break space",
  "\u2009": "Thin space",
  "\u00ad": "Soft hyphen",
  "\u200b": "Zero-width space",
  "\u200c": "Zero-width non-joiner",
  "\u200e": "Left-to-right mark",
  "\u200f": "Right-to-left mark",
  "\u2060": "Word joiner",
};

// Not the joiner, which is part of letters and emoji.
const UNUSUAL = String.raw`\t\u00a0\u00ad\u061c\u2000-\u200b\u200e\u200f\u202a-\u202f\u2060\u2066-\u2069\ufeff`;

/** The unusual ones are always marked. On request, so are plain spaces and the non-joiner. */
export const invisibles = (all: boolean) =>
  new RegExp(`([${UNUSUAL}${all ? String.raw` \u3000\u200c` : ""}])`, "g");

export function markOf(character: string): { class: string; title?: string } {
  if (character === " ") return { class: "invisible space" };
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  const kind = character === "\t" ? "tab" : /\p{Zs}/u.test(character) ? "fixed" : "zero";
  return { class: `invisible ${kind}`, title: NAMES[character] ?? `U+${code}` };
}
