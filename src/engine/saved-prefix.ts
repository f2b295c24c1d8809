import type { Opening, ProviderTool } from "../types/provider";
import { commonPrefix, type PrefixCache } from "./prefix-cache";
import { openPrefixFile, writePrefixFile, type PrefixFile } from "./prefix-file";

export interface PrefixStore {
  /** Each file with its id, latest first. */
  read(): Promise<{ id: number; file: Blob }[]>;
  /** Removes the files with the `replaced` ids. The oldest may go too, to make room. */
  add(file: Blob, replaced: readonly number[]): Promise<void>;
  clear(): Promise<void>;
}

/** Prefilling fewer tokens than this is quicker than reading a file. */
const WORTH_RESTORING = 8;

const jsonOf = (tool: ProviderTool) => JSON.stringify(tool);

const namesOf = (tools: readonly string[] = []) =>
  JSON.stringify(tools.map((json) => (JSON.parse(json) as ProviderTool).name).sort());

/**
 * Keeps the KV caches of prompts' prefixes between visits, one for each set of tools that a site's pages offer.
 * That only saves time, so a failure here is never an error.
 */
export class SavedPrefixes {
  private files: readonly (PrefixFile & { id: number })[] = [];

  /** `key` is as in `PrefixHeader`. */
  constructor(
    private readonly store: PrefixStore,
    private readonly key: string,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  async open(): Promise<void> {
    try {
      const stored = await this.store.read();
      const files = await Promise.all(
        stored.map(async ({ id, file }) => ({ id, ...(await openPrefixFile(file)) })),
      );
      if (files.every(({ key }) => key === this.key)) this.files = files;
      else await this.discard();
    } catch (error) {
      this.onFailure(error);
      await this.discard();
    }
  }

  /**
   * Orders the lasting tools so that a saved prefix serves for as many as it can. Of the rest, those that other pages
   * have too go first, so that this page's prefix will serve a page that has not been seen yet.
   */
  arrange<T extends Opening>(opening: T): T {
    const { tools, lastingTools = 0 } = opening;
    const lasting = new Map(tools.slice(0, lastingTools).map((tool) => [jsonOf(tool), tool]));
    const saved = this.files.map((file) => file.tools ?? []);
    const usable = saved.map((list) => {
      const absent = list.findIndex((tool) => !lasting.has(tool));
      return absent < 0 ? list : list.slice(0, absent);
    });
    const [longest = []] = usable.sort((a, b) => b.join("").length - a.join("").length);
    const order = new Set([...longest, ...saved.flat(), ...lasting.keys()]);
    const arranged = [...order].flatMap((tool) => lasting.get(tool) ?? []);
    return { ...opening, tools: [...arranged, ...tools.slice(lastingTools)] };
  }

  /** Gives `prefixCache` the saved prefix that has the most of `tokens`, unless it holds about as much already. */
  async restore(tokens: readonly number[], prefixCache: PrefixCache): Promise<void> {
    const shared = this.files.map((file) => commonPrefix(file.tokens, tokens));
    const length = Math.max(0, ...shared);
    if (length < prefixCache.held(tokens) + WORTH_RESTORING) return;
    try {
      const whole = await this.files[shared.indexOf(length)]!.readCache();
      const cache = length < whole.length ? whole.copy(length) : whole;
      prefixCache.adopt({ tokens: tokens.slice(0, length), cache });
    } catch (error) {
      this.onFailure(error);
      await this.discard();
    }
  }

  /** `tokens` and `tools` must come from the site alone: nothing of the visitor's may be stored. */
  async keep(
    tokens: readonly number[],
    tools: readonly ProviderTool[],
    prefixCache: PrefixCache,
  ): Promise<void> {
    if (this.files.some((file) => commonPrefix(tokens, file.tokens) === tokens.length)) return;
    try {
      const cache = prefixCache.kvOf(tokens) ?? {};
      if (Object.values(cache)[0]?.type !== "float32") return;
      const header = { key: this.key, tokens, tools: tools.map(jsonOf) };
      // An earlier version of the same tools is of no more use, and may list choices that the site has since deleted.
      const names = namesOf(header.tools);
      const replaced = this.files.filter((file) => namesOf(file.tools) === names).map(({ id }) => id);
      await this.store.add(writePrefixFile(header, cache), replaced);
      await this.open();
    } catch (error) {
      this.onFailure(error);
    }
  }

  /** Files that are damaged or out of date would otherwise be tried on every visit. */
  private async discard(): Promise<void> {
    this.files = [];
    await this.store.clear().catch(this.onFailure);
  }
}
