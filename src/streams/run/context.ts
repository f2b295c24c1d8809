import type { Observable } from "rxjs";
import type { PromptPlanner } from "../../agent/prompt/planner";
import type { Settings } from "../../agent/settings";
import type { Diagnostic } from "../../types/diagnostic";
import type { AgentRunRequest, ToolCall, ToolOutput } from "../../types/widget";
import type { ProviderSource } from "../provider-source";

export type RunRequest = Pick<AgentRunRequest, "messages" | "tools" | "agent">;

/** All that a run waits for. They are observables, so that a run can be tested in virtual time. */
export interface RunInputs {
  readonly providers: ProviderSource;
  /** Emits once the reader has taken every part so far, and wants another. */
  readonly demand$: Observable<unknown>;
  /** Emitting ends the run as aborted. */
  readonly stop$: Observable<unknown>;
  readonly call: (call: ToolCall) => Observable<ToolOutput | undefined>;
  readonly report?: (diagnostic: Diagnostic) => void;
}

/** What the steps of one run share. */
export interface RunContext extends RunInputs {
  readonly settings: Settings;
  readonly planner: PromptPlanner;
}
