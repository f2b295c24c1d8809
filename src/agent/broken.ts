import type { LocalProvider } from "../types/provider";

const DOWNLOAD = "Download the on-device model below, then send your message again.";

/** The reply when a provider has broken and no other is ready. */
export function brokenReply(
  { id, label, broken }: Pick<LocalProvider, "id" | "label" | "broken">,
  canDownload: boolean,
): string {
  if (id === "prompt-api") return `Chrome's built-in model can't run on this device. ${DOWNLOAD}`;
  return `${label} can't run on this device: ${String(broken)}${canDownload ? `\n${DOWNLOAD}` : ""}`;
}
