import { catchError, defer, of, switchMap, type Observable } from "rxjs";
import type { KnownTools } from "../../agent/replies/open-failures";
import { describeDay } from "../../shared/today";
import { TooLong } from "../../shared/errors";
import type { Conversation } from "../../agent/conversation";
import { promptCandidates, type PromptCandidate } from "../../agent/prompt/candidates";
import { toolSelector, sizeOf } from "../../agent/tools/select-tools";
import { rankingFor, type Ranking } from "../../agent/tools/ranking";
import type { Settings } from "../../agent/settings";
import { listTools, stillLasting, type ToolSet } from "../../agent/tools/tool-set";
import type { Diagnostic } from "../../types/diagnostic";
import type { Prompt } from "../../types/provider";
import type { AgentRunRequest, ToolDescriptor } from "../../types/widget";
import { deadline } from "../../shared/operators/deadline";
import type { ProviderPort } from "../provider-port";

const LARGE_TOOL_CHARS = 2000;

/** The first rung that fits. The fullest usually does, so it is tried first, and the rest by bisection. */
export function firstFitting(
  rungs: readonly PromptCandidate[],
  engine: Pick<ProviderPort, "fits">,
): Observable<Prompt> {
  function search(low: number, high: number, best?: Prompt): Observable<Prompt> {
    if (low >= high) {
      if (best) return of(best);
      throw new TooLong({ code: "run.too-long" });
    }
    const at = low === 0 ? 0 : (low + high) >> 1;
    const prompt = rungs[at]?.();
    return (prompt ? engine.fits(prompt) : of(false)).pipe(
      switchMap((fits) => (fits ? search(low, at, prompt) : search(at + 1, high, best))),
    );
  }
  return defer(() => search(0, rungs.length));
}

export interface Prompter {
  /** The date when the message was sent, for its prompts and its checks alike. */
  readonly today: string;
  readonly known: KnownTools;
  /** The page's tools as they are now. */
  list(): ToolSet;
  /** Reads the tools at subscription, and emits the fullest prompt that fits. */
  prompt(engine: ProviderPort, conversation: Conversation): Observable<Prompt>;
}

/** Builds the prompts for one user message, which share a ranking and report each unusable tool once. */
export function createPrompter(
  request: Pick<AgentRunRequest, "tools" | "agent">,
  settings: Settings,
  report?: (diagnostic: Diagnostic) => void,
): Prompter {
  const today = describeDay(new Date());
  const known = new Map<string, ToolDescriptor>();
  const skipped = new Set<string>();
  const tooLarge = new Set<string>();
  let ranking: Ranking | undefined;

  function skip(tool: string, reason: string): void {
    if (!skipped.has(tool)) report?.({ type: "tool-skipped", tool, reason });
    skipped.add(tool);
  }

  function list(): ToolSet {
    const listing = listTools(request.tools, skip);
    for (const tool of listing.names.map((name) => listing.descriptor(name)))
      if (tool) known.set(tool.name, tool);
    return listing;
  }

  const fitted = (engine: ProviderPort, conversation: Conversation): Observable<Prompt> =>
    defer(() => {
      const all = list();
      const listing = { ...all, get: (name: string) => (tooLarge.has(name) ? undefined : all.get(name)) };
      const lasting = stillLasting(engine.lasting.get(request.agent?.id), listing);
      engine.lasting.set(request.agent?.id, lasting);
      ranking ??= rankingFor(listing, conversation.current.typed);
      const offer = toolSelector(listing, lasting, conversation, ranking, settings.maxTools);
      return firstFitting(promptCandidates(conversation, offer, settings, today), engine).pipe(
        catchError((error: unknown) => {
          if (!(error instanceof TooLong)) throw error;
          // The barest prompt has one tool. If that outweighs the message, it is the tool that has to go.
          const [tool] = offer(1).tools;
          const blamed =
            tool && sizeOf(tool) > Math.max(conversation.current.content.length, LARGE_TOOL_CHARS);
          if (!blamed) throw error;
          tooLarge.add(tool.name);
          skip(tool.name, "It is too large for the model's window.");
          return fitted(engine, conversation);
        }),
      );
    });

  return {
    today,
    known,
    list,
    prompt: (engine, conversation) => fitted(engine, conversation).pipe(deadline(settings.stepTimeoutMs)),
  };
}
