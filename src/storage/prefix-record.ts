import { transact, withDatabase } from "./database";
import type { Key } from "./manifest";

/** The saved KV cache of a model's prompt prefix. The stored layout calls these `openings`. */
export const loadPrefix = (key: Key) => withDatabase((database) => database.get("openings", key));

export const savePrefix = (key: Key, record: Blob) =>
  transact(async (transaction) => {
    // Another tab may have removed the model, and nothing would ever remove its prefix.
    if (await transaction.objectStore("manifests").getKey(key)) {
      await transaction.objectStore("openings").put(record, key);
    }
  });
