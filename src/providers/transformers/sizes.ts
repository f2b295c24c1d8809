import { firstValueFrom, from, of, Subject, timeout } from "rxjs";
import { sizesWithBase } from "../../models/catalogue";
import { ORIGINALS, totalBytes } from "../../storage/manifest";
import { isMissing } from "../../storage/missing-file-error";
import type { Dtype } from "../../types/diagnostic";
import type { FolderSize, SizeOf } from "./load-plan";

const SIZE_WAIT_MS = 3000;
const GIVE_UP_MS = 60_000;

async function fetchSize(folder: string, dtype: Dtype): Promise<FolderSize> {
  try {
    const { folderRemote } = await import("./operations-chunk");
    const { files, variant, base } = await folderRemote(folder, dtype).list(AbortSignal.timeout(GIVE_UP_MS));
    if (!files.every((file) => file.size)) return {};
    const bytes = totalBytes(files);
    return {
      ...(base ? sizesWithBase(base, bytes) : { bytes }),
      originals: variant === ORIGINALS,
    };
  } catch (error) {
    // Other errors are left for the download to report, with a Retry button.
    return { missing: isMissing(error) };
  }
}

/** Asks folders for their size. Detection waits only briefly: a later answer is kept, and `late$` announces it. */
export function createSizes() {
  const late$ = new Subject<void>();
  const slow = new Map<string, FolderSize>();

  async function keepWhenItComes(key: string, pending: Promise<FolderSize>) {
    slow.set(key, {});
    const size = await pending;
    if (!size.bytes && !size.missing) return void slow.delete(key);
    slow.set(key, size);
    late$.next();
  }

  const sizeOf: SizeOf = async ({ source }, dtype) => {
    // Before consent only the page's own origin may be asked.
    if (!source.startsWith(`${location.origin}/`)) return {};
    const key = source + dtype;
    const known = slow.get(key);
    if (known) return known;
    const pending = fetchSize(source, dtype);
    const stopWaiting = () => {
      void keepWhenItComes(key, pending);
      return of({});
    };
    return firstValueFrom(from(pending).pipe(timeout({ first: SIZE_WAIT_MS, with: stopWaiting })), {
      defaultValue: {},
    });
  };

  return { sizeOf, late$: late$.asObservable() };
}
