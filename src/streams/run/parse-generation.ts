import { concatMap, defer, takeWhile, type OperatorFunction } from "rxjs";
import { OutputParser, parseOutput, type ParsedOutput } from "../../agent/replies/output-parser";
import type { Generation } from "../../types/provider";
import type { GenerationEvent } from "./events";

export type ParsedGeneration = ParsedOutput & Omit<Generation, "text">;

export type OutputEvent =
  | { readonly type: "prose"; readonly text: string }
  | { readonly type: "parsed"; readonly output: ParsedGeneration };

const prose = (text: string): OutputEvent[] => (text ? [{ type: "prose", text }] : []);

/** Turns a generation into pieces of prose, then its whole output. It stops a model that repeats itself without end. */
export function parseGeneration(): OperatorFunction<GenerationEvent, OutputEvent> {
  return (generation$) =>
    defer(() => {
      const parser = new OutputParser();
      let shown = "";

      function close(output: ParsedGeneration): OutputEvent[] {
        // Text once shown cannot be taken back, even if the provider's final text differs from its tokens.
        const rest = output.text.startsWith(shown) ? output.text.slice(shown.length) : "";
        return [...prose(rest), { type: "parsed", output: { ...output, text: shown + rest } }];
      }

      return generation$.pipe(
        concatMap((event) => {
          if (event.type === "generated")
            return close({ ...event.generation, ...parseOutput(event.generation.text) });
          const text = parser.push(event.text);
          shown += text;
          return [...prose(text), ...(parser.stopped ? close({ ...parser.end(), truncated: true }) : [])];
        }),
        takeWhile(({ type }) => type === "prose", true),
      );
    });
}
