import { defer, tap, type MonoTypeOperatorFunction } from "rxjs";
import { messageOf } from "../../shared/errors";
import type { Settings } from "../../agent/settings";
import type { Generation } from "../../types/provider";
import type { GenerationTrace, TraceEvent } from "../../types/trace";
import { safely } from "../provider-port";
import type { GenerationEvent } from "./events";

/** The listener gets a copy, so that nothing it does can reach the run. */
export function emitTrace({ onTrace }: Settings, event: TraceEvent): void {
  if (onTrace) safely(() => onTrace(structuredClone(event)));
}

/** Reports a generation once, when it has given its text, has failed or is stopped. */
export function traceGeneration(
  settings: Settings,
  about: Pick<GenerationTrace, "step" | "purpose" | "provider" | "prompt">,
): MonoTypeOperatorFunction<GenerationEvent> {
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
            if (event.type === "token") {
              firstTokenMs ??= performance.now() - began;
              streamed += event.text;
            } else report(event.generation);
          },
          error: (cause: unknown) => report({}, messageOf(cause)),
          finalize: () => report({}),
        }),
      );
    });
}
