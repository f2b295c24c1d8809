import type { Sentence } from "../shared/wording";
import type { LocalProvider } from "../types/provider";

export const whyBroken = ({ label, broken = "", brokenSentence }: LocalProvider): Sentence => ({
  code: "status.broken",
  values: { label, cause: brokenSentence ?? broken },
});

/** The reply when a provider has broken and no other is ready. */
export function brokenReply(provider: LocalProvider, canDownload: boolean): Sentence {
  const isBuiltIn = provider.id === "prompt-api";
  const cause: Sentence = isBuiltIn ? { code: "built-in.broken" } : whyBroken(provider);
  return canDownload || isBuiltIn ? { code: "status.download-instead", values: { cause } } : cause;
}
