import type { ToolDescriptor } from "../../types/widget";
import { callsOf, type Turn } from "../conversation";
import { identifiersOf, isGivenBy, sameCall, sameRecord } from "../guards/repeats";
import type { Outcome } from "../results/outcome";
import { isMarkedRisky, isRisky } from "../tools/risk";

/** Every tool that the page has offered during a run, by name. A call's tool may have gone since. */
export type KnownTools = ReadonlyMap<string, ToolDescriptor>;

/**
 * What becomes of the model's own reply, since a small model often claims success after a failure.
 * `noted`: it is shown, and the library's words follow. `if-asking`: the same, but only where it asks something.
 * `questions`: only its questions are shown, after the library's words. `replaced`: none of it is.
 */
export type Treatment = (typeof TREATMENTS)[number];
const TREATMENTS = ["shown", "noted", "if-asking", "questions", "replaced"] as const;

/** What has gone wrong in a turn, and has not been put right since. */
export interface OpenFailures {
  readonly treatment: Treatment;
  readonly open: readonly Outcome[];
  /** A call was cut short, and nothing later has made up for it. */
  readonly garbled: boolean;
}

/** Whether a later success of the tool puts `failed` right, and is not just the next item of a list. */
function isMended(failed: Outcome, later: readonly Outcome[], earlier: readonly Outcome[]): boolean {
  const tries = later.filter(({ name }) => name === failed.name);
  if (tries.some((next) => sameRecord(next, failed))) return true;
  // If the site itself listed the failed call's ids, the model did not mistype them, and a later call is about another record.
  const ids = identifiersOf(failed);
  if (earlier.some((call) => call.state === "done" && isGivenBy(call, ids))) return false;
  return tries.length < later.length || tries.some((next) => isGivenBy(failed, identifiersOf(next)));
}

/** Whether the model spoke in the step that made `call`, and so before it knew the result. */
export const followsProse = (call: Outcome, { steps }: Turn): boolean =>
  steps.some(({ text, calls }) => text !== "" && calls.includes(call));

export function openFailuresOf(turn: Turn, tools: KnownTools): OpenFailures {
  const changes = ({ name }: Outcome) => isRisky(tools.get(name));
  // A page that marks no tool as a lookup has lookups that count as changes, and their answers must still be shown.
  const marksLookups = [...tools.values()].some((tool) => !isRisky(tool));
  const surelyChanges = (call: Outcome) =>
    changes(call) && (marksLookups || isMarkedRisky(tools.get(call.name)));
  const doneAfter = (at: number) =>
    callsOf({ ...turn, steps: turn.steps.slice(at + 1) }).filter(({ state }) => state === "done");

  /** Prose before a change that did not happen may claim that it did, and another tool's success does not undo that. */
  function leavesClaim(call: Outcome, at: number): boolean {
    const isTriedAgain = callsOf({ ...turn, steps: turn.steps.slice(at + 1) }).some(
      ({ name }) => name === call.name,
    );
    return (
      call.state !== "done" &&
      followsProse(call, turn) &&
      tools.has(call.name) &&
      surelyChanges(call) &&
      !isTriedAgain
    );
  }

  function treatmentOf(call: Outcome, at: number): Treatment {
    const isLatest = at === turn.steps.length - 1;
    const later = doneAfter(at);
    const retried = later.some(({ name }) => name === call.name);
    switch (call.state) {
      case "done":
        return "shown";
      case "cancelled":
        return "replaced";
      case "unknown":
        if (!changes(call) && later.length > 0) return "shown";
        return retried ? "noted" : "replaced";
      case "failed":
        if (later.length === 0) return "replaced";
        if (!changes(call)) return "shown";
        // The model has looked further, and may have something else to offer.
        if (!retried) return surelyChanges(call) ? "questions" : "noted";
        return isMended(call, later, callsOf({ ...turn, steps: turn.steps.slice(0, at) }))
          ? "shown"
          : "noted";
      case "repeated": {
        // No code can tell an accidental repeat from a wanted one ("two pages on") in every language, so it is always reported.
        const planned = turn.steps[at]?.calls.some((other) => other !== call && sameCall(other, call));
        const isBare = Object.keys(call.arguments).length === 0 && surelyChanges(call);
        return isLatest && (planned || isBare) ? "replaced" : "noted";
      }
      case "unasked":
        return later.some(changes) ? "shown" : isLatest ? "replaced" : "if-asking";
      case "taken-back": {
        // If the same tool was tried again, only that try is reported.
        const tried = turn.steps
          .slice(at + 1)
          .some(({ calls }) => calls.some(({ name }) => name === call.name));
        if (tried || later.some(surelyChanges(call) ? surelyChanges : changes)) return "shown";
        if (later.length === 0) return "questions";
        // A call to a tool that does not exist may have been a misspelling of the lookup that followed.
        return tools.has(call.name) && changes(call) ? "if-asking" : "shown";
      }
    }
  }

  const judged = turn.steps.flatMap(({ calls }, at) =>
    calls.map((call) => {
      const is = treatmentOf(call, at);
      return { call, is: is === "shown" && leavesClaim(call, at) ? "noted" : is };
    }),
  );
  const garbled = turn.steps.some(
    (step, at) => step.garbled && !doneAfter(at).some((call) => changes(call) || !step.calls.some(changes)),
  );
  const strictest = TREATMENTS.findLast((treatment) => judged.some(({ is }) => is === treatment));
  return {
    treatment: garbled ? "replaced" : (strictest ?? "shown"),
    open: judged.filter(({ is }) => is !== "shown").map(({ call }) => call),
    garbled,
  };
}
