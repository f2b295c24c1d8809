import type { ChatState } from "../../chat";
import type { LocalStatus } from "../../types/adapter";
import type { ToolDescriptor } from "../../types/widget";
import type { ElementOptions } from "../options";
import type { Controls, Local } from "./controls";
import type { LiveChat } from "./live-chat";
import type { Words } from "./words";

/** All that the panel is drawn from. Every template is a function of it. */
export interface View {
  readonly options: ElementOptions;
  readonly words: Words;
  readonly status: LocalStatus;
  readonly models: ReturnType<LiveChat["adapter"]["models"]>;
  readonly state: ChatState;
  readonly local: Local;
  /** The page's tools, as they were last listed. */
  readonly tools: readonly ToolDescriptor[];
  /** Whether the chat is kept from page to page. */
  readonly isChatStored: boolean;
  /** The trace, already drawn. */
  readonly trace: unknown;
  readonly act: Controls;
}

/** A message that is sent while a stored model loads simply waits for it. */
export const canAnswer = ({ status }: View): boolean =>
  status.state === "ready" || status.state === "loading";

export const headingOf = ({ options, words }: View): string => options.heading || words.say("ui.heading");

export function sizeIn(lang: string, bytes: number): string {
  const [unit, value, maximumFractionDigits] =
    bytes < 1e9 ? ["megabyte", Math.max(bytes / 1e6, 1), 0] : ["gigabyte", bytes / 1e9, 1];
  return value.toLocaleString(lang, { style: "unit", unit, maximumFractionDigits });
}

/** Only a provider that says so is called "on this device". */
export const whereFrom = (
  { say }: Words,
  { label, onDevice }: { label: string; onDevice?: boolean },
): string => (onDevice ? say("ui.on-device") : say("ui.answered-by", { provider: label }));
