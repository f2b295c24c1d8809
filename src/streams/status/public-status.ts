import { word, type Sentence, type Wording } from "../../shared/wording";
import type { LocalStatus, Refusal } from "../../types/status";
import type { LocalModelChoice, LocalProvider } from "../../types/provider";
import type { Answer, Found } from "./detection";
import { phaseOf, type State } from "./reducer";

/** The members of a status that the widget knows. */
const WIDGET_MEMBERS = ["state", "reason", "bytes", "note", "progress", "error"];

type Text = Sentence | string | undefined;

/** The text in the visitor's language under `name`, and beside it the sentence that it came from, if any. */
function worded<Name extends string>(name: Name, text: Text, wording?: Wording) {
  const members =
    typeof text === "object" ? { [name]: word(text, wording), sentence: text } : text && { [name]: text };
  return { ...(members || undefined) } as Record<Name, string> & { sentence?: Sentence };
}

function refusalOf({ engine: { provider }, availability }: Answer, wording?: Wording): Refusal[] {
  if (availability.state !== "unavailable") return [];
  const { reason, sentence } = availability;
  const said = worded("reason", sentence ?? (reason || { code: "status.no-provider" }), wording);
  return [{ provider: provider.id, label: provider.label, code: said.sentence?.code, ...said }];
}

function offerOf({ availability, answers = [] }: Found, wording?: Wording): LocalStatus {
  switch (availability.state) {
    case "available":
      return { state: "ready" };
    case "downloading":
      return { state: "needs-download", ...worded("note", { code: "status.continue" }, wording) };
    case "unavailable":
      return {
        state: "unavailable",
        ...worded("reason", availability.sentence ?? availability.reason, wording),
        reasons: answers.flatMap((answer) => refusalOf(answer, wording)),
      };
    case "needs-download": {
      const { cached, interrupted, bytes, note, sentence } = availability;
      if (!cached) {
        const size = bytes === undefined ? {} : { bytes };
        return { state: "needs-download", ...size, ...worded("note", sentence ?? note, wording) };
      }
      const warning = worded("note", { code: "status.interrupted" }, wording);
      return { state: "ready", ...(interrupted && { interrupted, ...warning }) };
    }
  }
}

function describe(state: State, wording?: Wording): LocalStatus {
  const { transfer, found, error } = state;
  if (transfer) {
    const { progress, stage } = transfer;
    const step = stage && { stage, ...worded("note", { code: `stage.${stage}` }, wording) };
    return { state: transfer.state, progress, ...step };
  }
  if (!found || phaseOf(state) === "loading") return { state: "loading" };
  return error ? { state: "error", ...worded("error", error, wording) } : offerOf(found, wording);
}

/** The status that a state shows, in the visitor's language. */
export function statusOf(state: State, wording?: Wording): LocalStatus {
  const provider = state.found?.engine?.provider;
  const status = describe(state, wording);
  if (!provider) return status;
  return { ...status, provider: { id: provider.id, label: provider.label, onDevice: provider.onDevice } };
}

/**
 * With providers that were written for the widget alone, a status must equal the widget's own shape.
 * What this library adds can then still be read, but is not enumerable.
 */
export function hideAdditions(status: LocalStatus, providers: readonly LocalProvider[]): LocalStatus {
  if (providers.some(({ onDevice }) => onDevice !== undefined)) return status;
  for (const name of Object.keys(status)) {
    Object.defineProperty(status, name, { enumerable: WIDGET_MEMBERS.includes(name) });
  }
  return status;
}

export function choicesOf({ picker }: State, wording?: Wording): readonly LocalModelChoice[] {
  const choices = picker?.provider.models?.() ?? [];
  if (!wording) return choices;
  return choices.map((choice) => ({ ...choice, ...worded("brief", choice.sentence, wording) }));
}
