import type { Tag, Text } from "../protocol";
import { OBJECT } from "../text";

const FIRST_PRIVATE_USE = 0xe000;

/**
 * Spells each tag of one segment as a private-use character that its texts do not have.
 * As one character, a tag can be moved or deleted but never cut in two.
 */
export class Alphabet {
  private readonly tags = new Map<string, Tag>();
  private readonly letters = new Map<string, string>();
  private next = FIRST_PRIVATE_USE;

  constructor(private readonly taken: string) {}

  tag(letter: string): Tag | undefined {
    return this.tags.get(letter);
  }

  encode({ text, tags }: Text): string {
    let index = 0;
    return text.replaceAll(OBJECT, () => {
      const tag = tags[index++];
      return tag ? this.letter(tag) : OBJECT;
    });
  }

  decode(encoded: string): Text {
    const tags: Tag[] = [];
    const text = encoded.replace(/[\ue000-\uf8ff]/g, (letter) => {
      const tag = this.tags.get(letter);
      if (tag) tags.push(tag);
      return tag ? OBJECT : letter;
    });
    return { text, tags };
  }

  private letter(tag: Tag): string {
    let letter = this.letters.get(tag.key);
    while (letter === undefined) {
      const candidate = String.fromCharCode(this.next++);
      if (!this.taken.includes(candidate)) letter = candidate;
    }
    this.letters.set(tag.key, letter);
    this.tags.set(letter, tag);
    return letter;
  }
}
