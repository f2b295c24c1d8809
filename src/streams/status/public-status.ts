import { word, type Sentence, type Wording } from "../../shared/wording";
import type { LocalStatus, Refusal } from "../../types/status";
import type { LocalModelChoice } from "../../types/provider";
import type { ProviderPort } from "../provider-port";
import type { ProviderCheck, Detected } from "./detection";
import type { StatusState } from "./state";

/** The properties of a status that the widget knows. */
const WIDGET_PROPERTIES = ["state", "reason", "bytes", "note", "progress", "error"];

type Text = Sentence | string | undefined;

/** The text in the visitor's language under `name`, and beside it the sentence that it came from, if any. */
function textFields<Name extends string>(name: Name, text: Text, wording?: Wording) {
  const members =
    typeof text === "object" ? { [name]: word(text, wording), sentence: text } : text && { [name]: text };
  return { ...(members || undefined) } as Record<Name, string> & { sentence?: Sentence };
}

function refusalOf({ port: { provider }, availability }: ProviderCheck, wording?: Wording): Refusal[] {
  if (availability.state !== "unavailable") return [];
  const { reason, sentence } = availability;
  const text = textFields("reason", sentence ?? (reason || { code: "status.no-provider" }), wording);
  return [{ provider: provider.id, label: provider.label, code: text.sentence?.code, ...text }];
}

function offerOf({ availability, checks = [] }: Detected, wording?: Wording): LocalStatus {
  switch (availability.state) {
    case "available":
      return { state: "ready" };
    case "downloading":
      return { state: "needs-download", ...textFields("note", { code: "status.continue" }, wording) };
    case "unavailable":
      return {
        state: "unavailable",
        ...textFields("reason", availability.sentence ?? availability.reason, wording),
        reasons: checks.flatMap((check) => refusalOf(check, wording)),
      };
    case "needs-download": {
      const { cached, interrupted, bytes, note, sentence } = availability;
      if (!cached) {
        const size = bytes === undefined ? {} : { bytes };
        return { state: "needs-download", ...size, ...textFields("note", sentence ?? note, wording) };
      }
      const warning = textFields("note", { code: "status.interrupted" }, wording);
      return { state: "ready", ...(interrupted && { interrupted, ...warning }) };
    }
  }
}

/** The status that a state shows, apart from its provider. */
export function describeState(
  { preparation, detected, changing, error }: StatusState,
  wording?: Wording,
): LocalStatus {
  if (preparation) {
    const { kind, progress, stage } = preparation;
    return {
      state: kind,
      progress,
      ...(stage && { stage, ...textFields("note", { code: `stage.${stage}` }, wording) }),
    };
  }
  if (!detected || changing) return { state: "loading" };
  return error ? { state: "error", ...textFields("error", error, wording) } : offerOf(detected, wording);
}

/** The status that a state shows, in the visitor's language. */
export function statusOf(state: StatusState, wording?: Wording): LocalStatus {
  const provider = state.detected?.port?.provider;
  const status = describeState(state, wording);
  if (!provider) return status;
  return { ...status, provider: { id: provider.id, label: provider.label, onDevice: provider.onDevice } };
}

/**
 * With providers that were written for the widget alone, a status must equal the widget's own shape.
 * What this library adds can then still be read, but is not enumerable.
 */
export function hideAdditions(
  status: LocalStatus,
  { detected }: StatusState,
  ports: readonly ProviderPort[],
): LocalStatus {
  const relevant = detected?.port ? [detected.port] : ports;
  if (relevant.some(({ provider }) => provider.onDevice !== undefined)) return status;
  for (const name of Object.keys(status)) {
    Object.defineProperty(status, name, { enumerable: WIDGET_PROPERTIES.includes(name) });
  }
  return status;
}

/** The provider whose models are on offer. */
export const pickerOf = ({ detected }: StatusState) => (detected?.picker ?? detected?.port)?.provider;

export function choicesOf(state: StatusState, wording?: Wording): readonly LocalModelChoice[] {
  const choices = pickerOf(state)?.models?.() ?? [];
  if (!wording) return choices;
  return choices.map((choice) => ({ ...choice, ...textFields("brief", choice.sentence, wording) }));
}
