const STORAGE_KEY = "apeqe.dismissed.v1";

/** The keys of dismissed findings. They are hashes, and last as long as the tab. */
export class Dismissals {
  private readonly keys = new Set<string>();

  constructor() {
    whereStorageWorks(() => {
      for (const key of sessionStorage.getItem(STORAGE_KEY)?.split(" ") ?? []) this.keys.add(key);
    });
  }

  has(key: string): boolean {
    return this.keys.has(key);
  }

  set(key: string, dismissed: boolean) {
    if (dismissed) this.keys.add(key);
    else this.keys.delete(key);
    whereStorageWorks(() => sessionStorage.setItem(STORAGE_KEY, [...this.keys].join(" ")));
  }
}

function whereStorageWorks(action: () => void) {
  try {
    action();
  } catch {
    // Dismissals then last until the page is reloaded.
  }
}
