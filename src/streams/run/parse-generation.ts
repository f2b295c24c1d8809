import { concatMap, defer, filter, takeWhile, type OperatorFunction } from "rxjs";
import { parseOutput, OutputParser, type ParsedOutput } from "../../agent/replies/output-parser";
import type { Generation } from "../../types/provider";

export type ParsedGeneration = ParsedOutput & Omit<Generation, "text">;

/** Turns a generation into pieces of prose, then the whole reply. It stops a model that runs away. */
export function parseGeneration(): OperatorFunction<string | Generation, string | ParsedGeneration> {
  return (generation$) =>
    defer(() => {
      const reader = new OutputParser();
      let shown = "";

      const close = (reply: ParsedGeneration) => {
        // Text once shown cannot be taken back, even if the provider's final text differs from its pieces.
        const rest = reply.text.startsWith(shown) ? reply.text.slice(shown.length) : "";
        return [rest, { ...reply, text: shown + rest }];
      };

      return generation$.pipe(
        concatMap((event) => {
          if (typeof event !== "string") return close({ ...event, ...parseOutput(event.text) });
          const prose = reader.push(event);
          shown += prose;
          return reader.stopped ? [prose, ...close({ ...reader.end(), truncated: true })] : [prose];
        }),
        filter((event) => event !== ""),
        takeWhile((event) => typeof event === "string", true),
      );
    });
}
