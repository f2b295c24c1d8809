import { firstValueFrom, from, of, Subject, timeout } from "rxjs";
import { type Model, type Sizes, sizesWithBase } from "../../models/catalogue";
import { ORIGINALS, totalBytes } from "../../storage/manifest";
import { isMissing } from "../../storage/missing";
import type { Dtype } from "../../types/diagnostic";

interface Size extends Sizes {
  /** The folder holds originals, whose size says little of the model that they become. */
  readonly originals?: boolean;
  readonly missing?: boolean;
}

export type SizeOf = (model: Model, dtype: Dtype) => Promise<Size>;

const SIZE_WAIT_MS = 3000;
const GIVE_UP_MS = 60_000;

async function askSize(folder: string, dtype: Dtype): Promise<Size> {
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
    // The download names what is wrong, and offers Retry.
    return { missing: isMissing(error) };
  }
}

/** Asks folders for their size. Detection waits only briefly: a later answer is kept, and `late$` announces it. */
export function createSizes() {
  const late$ = new Subject<void>();
  const slow = new Map<string, Size>();

  async function keepWhenItComes(key: string, answer: Promise<Size>) {
    slow.set(key, {});
    const size = await answer;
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
    const answer = askSize(source, dtype);
    const doWithout = () => {
      void keepWhenItComes(key, answer);
      return of({});
    };
    return firstValueFrom(from(answer).pipe(timeout({ first: SIZE_WAIT_MS, with: doWithout })), {
      defaultValue: {},
    });
  };

  return { sizeOf, late$: late$.asObservable() };
}
