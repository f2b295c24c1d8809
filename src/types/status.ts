import type { Sentence, SentenceCode } from "./wording";
import type { LocalProvider, Stage } from "./provider";
import type { AdapterStatus } from "./widget";

/** Why one provider cannot run. */
export interface Refusal {
  /** The provider's id. */
  readonly provider: string;
  readonly label: string;
  readonly reason: string;
  /** Absent when the provider gave only a text. */
  readonly code?: SentenceCode;
  readonly sentence?: Sentence;
}

/** The widget's status, and what else a view can show. */
export type LocalStatus = AdapterStatus & {
  /** The provider that answers, or would after a download. */
  readonly provider?: Pick<LocalProvider, "id" | "label" | "onDevice">;
  /** The `reason`, `note` or `error`, before it was put into a language. */
  readonly sentence?: Sentence;
  readonly note?: string;
  /** While `unavailable`: each provider's reason, in their order. The last is usually the one to show. */
  readonly reasons?: readonly Refusal[];
  /** While `downloading` or `loading`. `note` puts it into words. */
  readonly stage?: Stage;
  /** While `ready`: the page died the last time that it used the model, so `warm` does not load it. */
  readonly interrupted?: boolean;
};
