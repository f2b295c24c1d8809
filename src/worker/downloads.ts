import { messageOf } from "../shared/errors";
import { convertModel } from "../models/convert";
import { WordedError } from "../shared/wording";
import { announceChange } from "../storage/tab-broadcast";
import { convertStored } from "../storage/conversion";
import { distrustSource } from "../storage/unverified-files";
import { download, type DownloadOptions } from "../storage/download";
import { type RemoteFiles, megabytes, type Remote, totalBytes } from "../storage/manifest";
import { isMissing } from "../storage/missing-file-error";
import { downloadProgress$, type Share } from "../storage/progress";
import type { OnRetry } from "../storage/retry";
import { unlessStalled } from "../storage/stall";
import type { OnProgress } from "../types/provider";
import type { Download, Setup, WorkerJob } from "./protocol";
import { modelRemote } from "./remotes";
import { removeOldRuntimes, runtimeRemote } from "./runtime";

const fetchRuntime = (runtime: Remote, signal: AbortSignal, options: DownloadOptions) =>
  download(runtime, signal, options).catch((cause: unknown) => {
    if (!isMissing(cause)) throw cause;
    throw new Error(`${messageOf(cause)} See the \`runtimeUrl\` option.`, { cause });
  });

/** Progress is sent even when it has not moved: that is how the page tells a slow network from a dead worker. */
async function withProgress(
  shares: Share[],
  onProgress: OnProgress,
  work: (onRetry: OnRetry) => Promise<void>,
) {
  let retrying = false;
  const reporting = downloadProgress$(shares).subscribe({
    next: ({ progress, converting }) =>
      onProgress(progress, retrying ? "retrying" : converting ? "converting" : "fetching"),
    error: reportError,
  });
  await work((now) => (retrying = now)).finally(() => reporting.unsubscribe());
}

/** The runtime is part of the site's code: a new release fetches its own without asking again. */
export function downloadRuntime(setup: Setup, { signal, report }: WorkerJob): Promise<void> {
  const runtime = runtimeRemote(setup);
  return withProgress(
    [runtime],
    (_, stage) => report({ type: "progress", progress: 0, stage: stage === "retrying" ? stage : "starting" }),
    (onRetry) => removeOldRuntimes().then(() => fetchRuntime(runtime, signal, { onRetry })),
  );
}

export async function downloadModel({ setup, maxBytes, afresh }: Download, { signal, report }: WorkerJob) {
  const [model, runtime] = [modelRemote(setup), runtimeRemote(setup)];
  const refuseTooLarge = ({ files, convertedBytes: bytes = totalBytes(files) }: RemoteFiles) => {
    if (bytes <= maxBytes) return;
    const values = { needed: megabytes(bytes), limit: megabytes(maxBytes) };
    throw new WordedError({ code: "device.size", values });
  };
  try {
    await withProgress(
      [model, runtime],
      (progress, stage) => report({ type: "progress", progress, stage }),
      async (onRetry) => {
        if (afresh) {
          // The stored copy goes only once the server is known to have another.
          refuseTooLarge(await unlessStalled(signal, (guarded) => model.list(guarded)));
          await distrustSource(setup.source, signal);
        }
        await download(model, signal, { approve: refuseTooLarge, onRetry });
        await fetchRuntime(runtime, signal, { onRetry });
        await convertStored(setup.source, convertModel, signal);
      },
    );
  } finally {
    // The page stopped listening before the last chunk was stored, and its card shows the bytes that are left.
    if (signal.aborted) announceChange();
  }
}
