/**
 * What the element remembers from page to page: the chat, whether the visitor left the panel open, the model whose
 * download a navigation cut off, and the model that they picked.
 */
const KEPT = ["chat", "open", "download", "model"] as const;
type Kept = (typeof KEPT)[number];

/** A model outlasts the tab, and so must the choice of it. */
const storageOf = (name: Kept) => (name === "model" ? localStorage : sessionStorage);

export type Memory = ReturnType<typeof createMemory>;

/** Storage may be blocked or full, and the assistant works without it. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

interface Owner {
  readonly id: string;
  readonly storage?: string | null;
}

/** The elements that are in the page, earliest first. */
const attached = new Set<Owner>();

/** Keeps text in the browser's storage while `owner` allows that, and in any case for the life of the page. */
export function createMemory(owner: Owner) {
  const held = new Map<Kept, string | undefined>();
  /** What is only in `held`. The rest is read from storage each time, since another page may have changed it. */
  const unstored = new Set<Kept>();
  /** What outlasts a panel and is never stored: the message being typed, and the model whose download is under way. */
  const inProgress: { draft: string; download?: string } = { draft: "" };
  const keyOf = (name: Kept) => ["local-agent", owner.id, name].filter(Boolean).join(":");
  /** Two elements with the same keys would each take up the other's reply, so the keys are the earlier one's. */
  const ownsKeys = () => [...attached].find(({ id }) => id === owner.id) === owner;
  const mayStore = () => owner.storage?.trim().toLowerCase() !== "none" && ownsKeys();

  function read(name: Kept): string | undefined {
    if (unstored.has(name) || !mayStore()) return held.get(name);
    return attempt(() => storageOf(name).getItem(keyOf(name)) ?? undefined);
  }

  function write(name: Kept, text: string | undefined): void {
    held.set(name, text);
    unstored.add(name);
    if (!ownsKeys()) return;
    attempt(() => {
      // Removed first, or a chat that no longer fits would leave an older one to be resumed.
      storageOf(name).removeItem(keyOf(name));
      if (!mayStore()) return;
      if (text !== undefined) storageOf(name).setItem(keyOf(name), text);
      unstored.delete(name);
    });
  }

  return {
    inProgress,
    read,
    write,
    mayStore,
    attach: () => void attached.add(owner),
    detach: () => void attached.delete(owner),
    /** Whether the last page was left in the middle of a reply or a download. */
    wasCutOff: () =>
      (inProgress.download ?? read("download")) !== undefined ||
      attempt(() => (JSON.parse(read("chat") ?? "") as { running: unknown }).running) === true,
    /** Brings storage into line with what `owner` now allows. */
    settle() {
      for (const name of KEPT) write(name, read(name));
    },
  };
}
