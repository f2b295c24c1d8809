import { type Transaction, transact, under, withDatabase } from "./database";
import type { Key } from "./manifest";

/** A model's latest prefix is always kept, and older ones while all of them stay within these limits. */
const MOST_PREFIXES = { count: 8, bytes: 256 * 2 ** 20 };

const openingsOf = (transaction: Transaction) => transaction.objectStore("openings");

/** Another tab may have removed the model, and nothing would ever remove what was written after that. */
const whileStored = (key: Key, write: (openings: ReturnType<typeof openingsOf>) => Promise<unknown>) =>
  transact(async (transaction) => {
    if (await transaction.objectStore("manifests").getKey(key)) await write(openingsOf(transaction));
  });

const remove = (keys: IDBKeyRange) => transact((transaction) => openingsOf(transaction).delete(keys));

/** The saved KV caches of a model's prompt prefixes, under rising numbers. */
export function prefixStore(key: Key) {
  const prefixes = IDBKeyRange.bound(key, [...key, Infinity]);
  return {
    read: async () => (await withDatabase((database) => database.getAll("openings", prefixes))).reverse(),
    add: (file: Blob, replaced: readonly number[] = []) =>
      whileStored(key, async (openings) => {
        let older = await openings.openCursor(prefixes, "prev");
        const number = Number(older?.key[2] ?? 0) + 1;
        let [count, bytes] = [1, file.size];
        for (let at = 0; older; older = await older.continue(), at++) {
          const isWanted = !replaced.includes(at);
          if (isWanted) [count, bytes] = [count + 1, bytes + older.value.size];
          if (!isWanted || count > MOST_PREFIXES.count || bytes > MOST_PREFIXES.bytes) await older.delete();
        }
        await openings.put(file, [...key, number]);
      }),
    clear: () => remove(prefixes),
  };
}

/** The result of a model's self-check. */
export const checkStore = (key: Key) => ({
  read: () => withDatabase((database) => database.get("openings", [...key, "self-check"])),
  write: (record: Blob) => whileStored(key, (openings) => openings.put(record, [...key, "self-check"])),
});

/** Removes all that was computed with a model, and leaves its files. */
export const forgetComputed = (key: Key) => remove(under(...key));
