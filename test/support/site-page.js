import { createLocalAdapter, createTransformersProvider } from "@webmcp-agents/local-agent";
import { openDB } from "idb";
import { filter, firstValueFrom, lastValueFrom, skipWhile } from "rxjs";

const DATABASE = "webmcp-agents-local-agent";

const WIDGET_MEMBERS = ["state", "reason", "bytes", "note", "progress", "error"];

/** The part of a status that the contract spells out. */
const forWidget = (status) => JSON.parse(JSON.stringify(status, WIDGET_MEMBERS));

/** What the browser tests drive. */
window.site = {
  statuses: [],
  diagnostics: [],

  /** Resolves to the status that detection finds. */
  open(options, adapterOptions) {
    this.provider = createTransformersProvider({ model: "/model/", ...options });
    this.adapter = createLocalAdapter({ providers: [this.provider], maxSteps: 1, ...adapterOptions });
    this.adapter.diagnostics$.subscribe((diagnostic) => this.diagnostics.push(diagnostic));
    this.adapter.status$.subscribe((status) => this.statuses.push(status));
    return firstValueFrom(this.adapter.status$.pipe(skipWhile(({ state }) => state === "loading"))).then(
      forWidget,
    );
  },

  /** Resolves to the status that the download leaves. */
  async download() {
    this.cancel = new AbortController();
    await this.adapter.prepare(this.cancel.signal).catch(() => undefined);
    return this.status();
  },

  status() {
    return forWidget(this.adapter.status());
  },

  reply(text, tools) {
    return this.adapter.run$({
      messages: [{ id: "1", role: "user", parts: [{ type: "text", text }] }],
      tools,
      signal: new AbortController().signal,
      callTool: async () => ({ content: [{ type: "text", text }] }),
    });
  },

  /** Resolves to the last part of a reply. */
  converse(text, tools) {
    return lastValueFrom(this.reply(text, tools));
  },

  /** Resolves to "answered" at the first text or call, since a random model goes on for long, or else to the error. */
  async ask(text = "Hello", tools = []) {
    const isTelling = ({ type }) => ["text-delta", "tool-call", "error"].includes(type);
    return (await firstValueFrom(this.reply(text, tools).pipe(filter(isTelling)))).error ?? "answered";
  },

  /** Every stored record, with a hash in place of each Blob. */
  async storage() {
    const hash = async (blob) =>
      String(new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer())));
    const records = [{ ...localStorage }, { ...sessionStorage }, document.cookie, await caches.keys()];
    for (const { name } of await indexedDB.databases()) {
      const database = await openDB(name);
      for (const store of database.objectStoreNames) {
        records.push(store, await database.getAllKeys(store));
        for (const value of await database.getAll(store))
          records.push(value instanceof Blob ? await hash(value) : value);
      }
    }
    return records;
  },

  /** Puts `size` zeros in place of a stored file's first chunk. */
  async overwrite(path, size) {
    const database = await openDB(DATABASE);
    const key = (await database.getAllKeys("chunks")).find((parts) => parts.includes(path));
    await database.put("chunks", new Blob([new Uint8Array(size)]), key);
  },

  /** Creates a database from a description of its stores and records, in which Blobs are base64. */
  async restore({ name, version, stores }) {
    const database = await openDB(name, version, {
      upgrade(created) {
        for (const [store, { keyPath }] of Object.entries(stores))
          created.createObjectStore(store, { keyPath });
      },
    });
    const toBlob = (base64) => new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
    for (const [store, { records }] of Object.entries(stores)) {
      for (const { key, value, base64 } of records) await database.put(store, value ?? toBlob(base64), key);
    }
    database.close();
  },

  async forgetOpenings() {
    await (await openDB(DATABASE)).clear("openings");
  },
};
