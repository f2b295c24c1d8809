import { emptyFile, unpin } from "./chunks";
import { discard, exclusively, readManifest, readManifests } from "./database";
import { type Key, keyOf } from "./manifest";

/** Throws away every file that has not passed a published hash. Resolves to whether any is left. */
export async function keepOnlyVerified(key: Key): Promise<boolean> {
  const files = (await readManifest(key))?.files ?? [];
  const doubtful = files.filter(({ sha256, digest }) => !sha256 || digest !== sha256);
  if (doubtful.length === files.length) await discard(key);
  else for (const { path } of doubtful) await emptyFile(key, path);
  return doubtful.length < files.length;
}

/**
 * For files that are intact on disk and still do not work: the server may have sent them cut, or sent something
 * else. The next download asks for the latest listing, and fetches all that no hash vouches for.
 */
export const distrust = (key: Key, signal: AbortSignal) =>
  exclusively(key[0], signal, async () => {
    if (await keepOnlyVerified(key)) await unpin(key);
  });

export async function distrustSource(source: string, signal: AbortSignal): Promise<void> {
  for (const manifest of await readManifests()) {
    if (manifest.source === source) await distrust(keyOf(manifest), signal);
  }
}
