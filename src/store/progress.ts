import { catchError, defer, EMPTY, exhaustMap, type Observable, scan, timer } from "rxjs";
import { readManifest } from "./database";
import { type Key, storedBytes, totalBytes } from "./manifest";

const SAMPLE_MS = 250;

/** A download that progress covers, with its size where that is known before it is listed. */
export interface Share {
  readonly key: Key;
  readonly size?: number;
}

async function fractionStored(shares: readonly Share[]): Promise<number> {
  let [stored, total] = [0, 0];
  for (const { key, size = NaN } of shares) {
    const manifest = await readManifest(key);
    stored += manifest ? storedBytes(manifest.files) : 0;
    total += manifest ? totalBytes(manifest.files) : size;
  }
  // A file of unknown size makes it look finished early, and 1 is the caller's to say.
  return Math.min(stored / total || 0, 0.999);
}

/** Read from the manifests, so it moves just the same while another tab does the fetching. Never goes back. */
export const downloadProgress$ = (shares: readonly Share[]): Observable<number> =>
  timer(0, SAMPLE_MS).pipe(
    // The download itself reports a store that fails.
    exhaustMap(() => defer(() => fractionStored(shares)).pipe(catchError(() => EMPTY))),
    scan((furthest, fraction) => Math.max(furthest, fraction), 0),
  );
