import type { Clock } from "../protocol";

/** Gives this page's changes their version vectors. */
export class Clocks {
  private readonly latest = new Map<string, [author: string, count: number]>();

  /**
   * The clock of a change that continues one with this clock. Unless that knew of this page's last
   * change to the segment, the page goes on as a new author, so as not to claim that it did.
   */
  next(id: string, clock: Clock): Clock {
    const last = this.latest.get(id);
    const [author, count] = last && clock[last[0]] === last[1] ? last : [crypto.randomUUID(), 0];
    this.latest.set(id, [author, count + 1]);
    return { ...clock, [author]: count + 1 };
  }
}
