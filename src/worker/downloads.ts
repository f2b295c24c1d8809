import { messageOf } from "../agent/errors";
import { memoryPerByte } from "../models/catalogue";
import { convertModel } from "../models/convert";
import { announceChange } from "../store/changes";
import { convertStored } from "../store/conversion";
import { download } from "../store/download";
import { isMissing } from "../store/http";
import { type Listing, megabytes, type Remote, runsConverted, totalBytes } from "../store/manifest";
import { downloadProgress$, type Share } from "../store/progress";
import type { Job } from "./host";
import type { Setup } from "./protocol";
import { modelRemote } from "./remotes";
import { removeOldRuntimes, runtimeRemote } from "./runtime";

const fetchRuntime = (runtime: Remote, signal: AbortSignal) =>
  download(runtime, signal).catch((cause: unknown) => {
    if (!isMissing(cause)) throw cause;
    throw new Error(`${messageOf(cause)} See the \`runtimeUrl\` option.`, { cause });
  });

/** Progress is sent even when it has not moved: that is how the page tells a slow network from a dead worker. */
async function withProgress(
  shares: Share[],
  onProgress: (progress: number) => void,
  work: () => Promise<void>,
) {
  const reporting = downloadProgress$(shares).subscribe({ next: onProgress, error: reportError });
  await work().finally(() => reporting.unsubscribe());
}

/** The runtime is part of the site's code: a new release fetches its own without asking again. */
export function downloadRuntime(setup: Setup, { signal, report }: Job): Promise<void> {
  const runtime = runtimeRemote(setup);
  return withProgress(
    [runtime],
    () => report({ type: "progress", progress: 0 }),
    () => removeOldRuntimes().then(() => fetchRuntime(runtime, signal)),
  );
}

export async function downloadModel(setup: Setup, maxMemory: number, { signal, report }: Job): Promise<void> {
  const [model, runtime] = [modelRemote(setup), runtimeRemote(setup)];
  const refuseTooLarge = ({ variant, files, convertedBytes: bytes = totalBytes(files) }: Listing) => {
    const maxBytes = maxMemory / memoryPerByte(runsConverted(variant));
    if (bytes <= maxBytes) return;
    throw new Error(
      `${setup.source} is ${megabytes(bytes)}; this device can run ${megabytes(maxBytes)} at most.`,
    );
  };
  try {
    await withProgress(
      [model, runtime],
      (progress) => report({ type: "progress", progress }),
      async () => {
        await download(model, signal, refuseTooLarge);
        await fetchRuntime(runtime, signal);
        await convertStored(setup.source, convertModel, signal);
      },
    );
  } finally {
    // The page stopped listening before the last chunk was stored, and its card shows the bytes that are left.
    if (signal.aborted) announceChange();
  }
}
