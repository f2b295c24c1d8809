import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { RememberCheck } from "../engine/load-model";
import type { Abilities } from "../engine/self-check";
import type { Key } from "../storage/manifest";
import { checkStore } from "../storage/openings";

/**
 * Runs a stored model's self-check once for each graph, runtime and browser, which are all that WASM's results depend
 * on. `runtime` names the runtime's binary. A failure of storage only costs the time of another check.
 */
export const rememberedCheck =
  (key: Key, runtime: string): RememberCheck =>
  async (graph, check) => {
    const store = checkStore(key);
    const conditions = [
      bytesToHex(sha256(graph)),
      runtime,
      navigator.userAgent,
      globalThis.crossOriginIsolated,
    ].join();
    const known = await store
      .read()
      .then(
        async (record) =>
          record && (JSON.parse(await record.text()) as Record<string, Abilities>)[conditions],
      )
      .catch(() => undefined);
    if (known) return known;
    const abilities = await check();
    // A failure would outlast the release that mends the check.
    if (abilities.rollsBack && abilities.longestPass > 1)
      await store.write(new Blob([JSON.stringify({ [conditions]: abilities })])).catch(() => undefined);
    return abilities;
  };
