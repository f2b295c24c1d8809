import { identity, map, type Observable } from "rxjs";
import type { Settings } from "../../agent/settings";
import type { Generation, Prompt } from "../../types/provider";
import type { GenerationTrace } from "../../types/trace";
import type { ProviderPort } from "../provider-port";
import type { GenerationEvent } from "./events";
import { stepLimit } from "./step-limit";
import { traceGeneration } from "./trace";

/** One generation under its deadline, traced if the site asked for that. */
export function generate(
  port: ProviderPort,
  prompt: Prompt,
  settings: Settings,
  about: Pick<GenerationTrace, "step" | "purpose">,
): Observable<GenerationEvent> {
  const { onTrace, stepTimeoutMs } = settings;
  return port.generate(onTrace ? { ...prompt, trace: true } : prompt).pipe(
    stepLimit<string | Generation>(stepTimeoutMs),
    map((value): GenerationEvent =>
      typeof value === "string" ? { type: "token", text: value } : { type: "generated", generation: value },
    ),
    onTrace ? traceGeneration(settings, { ...about, provider: port.provider.id, prompt }) : identity,
  );
}
