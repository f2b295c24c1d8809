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

/** A prefix may also lie under the model's own key, with no id, and is then the oldest. */
const idOf = ([, , id = 0]: readonly unknown[]) => Number(id);

/** The saved KV caches of a model's prompt prefixes, under rising ids. */
export function prefixStore(key: Key) {
  const prefixes = IDBKeyRange.bound(key, [...key, Infinity]);
  return {
    read: () =>
      withDatabase(async (database) => {
        const stored = [];
        for await (const { key, value } of database.transaction("openings").store.iterate(prefixes, "prev"))
          stored.push({ id: idOf(key), file: value });
        return stored;
      }),
    add: (file: Blob, replaced: readonly number[]) =>
      whileStored(key, async (openings) => {
        const latest = await openings.openKeyCursor(prefixes, "prev");
        const id = latest ? idOf(latest.key) + 1 : 1;
        let [count, bytes] = [1, file.size];
        for await (const older of openings.iterate(prefixes, "prev")) {
          const isWanted = !replaced.includes(idOf(older.key));
          if (isWanted) [count, bytes] = [count + 1, bytes + older.value.size];
          if (!isWanted || count > MOST_PREFIXES.count || bytes > MOST_PREFIXES.bytes) await older.delete();
        }
        await openings.put(file, [...key, id]);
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
