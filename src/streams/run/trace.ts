import { defer, identity, tap, type MonoTypeOperatorFunction, type Observable } from "rxjs";
import { messageOf } from "../../shared/errors";
import type { Settings } from "../../agent/settings";
import type { Generation, Prompt } from "../../types/provider";
import type { GenerationTrace, TraceEvent } from "../../types/trace";
import { deadline } from "../../shared/operators/deadline";
import { safely, type ProviderPort } from "../provider-port";

/** The listener gets a copy, so that nothing it does can reach the run. */
export function emitTrace({ onTrace }: Settings, event: TraceEvent): void {
  if (onTrace) safely(() => onTrace(structuredClone(event)));
}

/** Reports a generation once, when it has given its text, has failed or is stopped. */
function traced(
  settings: Settings,
  about: Pick<GenerationTrace, "step" | "purpose" | "provider" | "prompt">,
): MonoTypeOperatorFunction<string | Generation> {
  return (generation$) =>
    defer(() => {
      const began = performance.now();
      let streamed = "";
      let firstTokenMs: number | undefined;
      let isReported = false;

      function report({ text = streamed, rendered, usage }: Partial<Generation>, error?: string): void {
        if (isReported) return;
        isReported = true;
        const ms = performance.now() - began;
        emitTrace(settings, {
          type: "generation",
          ...about,
          rendered,
          output: text,
          error,
          usage,
          firstTokenMs,
          ms,
        });
      }

      return generation$.pipe(
        tap({
          next(event) {
            if (typeof event === "string") {
              firstTokenMs ??= performance.now() - began;
              streamed += event;
            } else report(event);
          },
          error: (cause: unknown) => report({}, messageOf(cause)),
          finalize: () => report({}),
        }),
      );
    });
}

/** One generation under its deadline, traced if the site asked for that. */
export function generateTraced(
  engine: ProviderPort,
  prompt: Prompt,
  settings: Settings,
  about: Pick<GenerationTrace, "step" | "purpose">,
): Observable<string | Generation> {
  const { onTrace, stepTimeoutMs } = settings;
  return engine
    .generate(onTrace ? { ...prompt, trace: true } : prompt)
    .pipe(
      deadline(stepTimeoutMs),
      onTrace ? traced(settings, { ...about, provider: engine.provider.id, prompt }) : identity,
    );
}
