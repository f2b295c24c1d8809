import { catchError, defer, EMPTY, exhaustMap, type Observable, scan, timer } from "rxjs";
import { furthest } from "../shared/progress";
import { readManifests } from "./database";
import { EIGHT_BITS, type Key, manifestFor, ORIGINALS, storedBytes, totalBytes } from "./manifest";

const SAMPLE_MS = 250;

/** A conversion takes as much of the bar as a download this fraction of the size of its originals. */
const CONVERSION_WEIGHT = 0.2;

/** A download that progress covers, with its size where that is known before it is listed. */
export interface Share {
  readonly key: Key;
  readonly size?: number;
}

interface Sample {
  readonly progress: number;
  readonly converting: boolean;
}

async function sample(shares: readonly Share[]): Promise<Sample> {
  const manifests = await readManifests();
  let [stored, total, converting] = [0, 0, false];
  for (const { key, size = NaN } of shares) {
    const manifest = manifestFor(manifests, key);
    stored += manifest ? storedBytes(manifest.files) : 0;
    total += manifest ? totalBytes(manifest.files) : size;
    if (manifest?.variant !== ORIGINALS) continue;
    const weight = CONVERSION_WEIGHT * totalBytes(manifest.files);
    const result = manifests.find(({ source, variant }) => source === key[0] && variant === EIGHT_BITS);
    stored += weight * (result?.conversion ?? 0);
    total += weight;
    converting = manifest.whole && result !== undefined;
  }
  // A file of unknown size makes the download look finished early, so only the caller reports 1.
  return { progress: Math.min(stored / total || 0, 0.999), converting };
}

/** Read from the manifests, so it moves just the same while another tab does the work. Never goes back. */
export const downloadProgress$ = (shares: readonly Share[]): Observable<Sample> =>
  timer(0, SAMPLE_MS).pipe(
    // The download itself reports a failure of IndexedDB.
    exhaustMap(() => defer(() => sample(shares)).pipe(catchError(() => EMPTY))),
    scan((last, next) => ({ ...next, progress: furthest(last.progress, next.progress) })),
  );
