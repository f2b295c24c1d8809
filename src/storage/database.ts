import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { type Key, type Manifest, RUNTIME } from "./manifest";

const NAME = "webmcp-agents-local-agent";

/** Visitors keep this layout for years: an incompatible change needs a new version, and a migration in `upgrade`. */
const VERSION = 1;

interface Stores extends DBSchema {
  manifests: { key: Key; value: Manifest };
  chunks: { key: [...Key, path: string, offset: number]; value: Blob };
  openings: { key: Key | [...Key, number | "self-check"]; value: Blob };
}

const STORES = ["manifests", "chunks", "openings"] as const;

export type Transaction = IDBPTransaction<Stores, typeof STORES, "readwrite">;

function upgrade(database: IDBPDatabase<Stores>) {
  database.createObjectStore("manifests", { keyPath: ["source", "variant"] });
  database.createObjectStore("chunks");
  database.createObjectStore("openings");
}

/** No connection outlives its work, so an idle tab never blocks a later release's upgrade. */
export async function withDatabase<T>(work: (database: IDBPDatabase<Stores>) => Promise<T>): Promise<T> {
  const database = await openDB<Stores>(NAME, VERSION, { upgrade });
  try {
    return await work(database);
  } finally {
    database.close();
  }
}

/** One transaction over every store, so that a manifest and its chunks agree whenever the browser dies. */
export const transact = (work: (transaction: Transaction) => Promise<unknown>) =>
  withDatabase(async (database) => {
    const transaction = database.transaction(STORES, "readwrite");
    await Promise.all([transaction.done, work(transaction)]);
  });

/** Every key that starts with `prefix`: an array sorts after any string or number. */
export const under = (...prefix: string[]) => IDBKeyRange.bound(prefix, [...prefix, []]);

export const erase = (transaction: Transaction, ...prefix: string[]) =>
  Promise.all(STORES.map((store) => transaction.objectStore(store).delete(under(...prefix))));

export const discard = (key: Key) => transact((transaction) => erase(transaction, ...key));

/** Lets one tab at a time do the work called `name`. The browser frees the lock when its holder closes. */
export const exclusively = <T>(name: string, signal: AbortSignal, work: () => Promise<T>) =>
  navigator.locks.request(`${NAME} ${name}`, { signal }, work);

export const readManifests = () => withDatabase((database) => database.getAll("manifests"));

export const readManifest = (key: Key) => withDatabase((database) => database.get("manifests", key));

/** Removes every variant of a model, and the runtime along with the last model. */
export const removeSource = (source: string) =>
  transact(async (transaction) => {
    await erase(transaction, source);
    const left = await transaction.objectStore("manifests").getAllKeys();
    if (left.every(([other]) => other === RUNTIME)) await erase(transaction, RUNTIME);
  });

/** Rejects where IndexedDB opens but cannot keep a Blob, as in Safari's private windows. It leaves nothing behind. */
export const tryStoringBlob = () =>
  transact(async (transaction) => {
    const openings = transaction.objectStore("openings");
    await openings.delete(await openings.put(new Blob(["."]), [RUNTIME, "trial"]));
  });
