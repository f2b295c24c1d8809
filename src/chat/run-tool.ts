import {
  catchError,
  combineLatest,
  defer,
  EMPTY,
  ignoreElements,
  map,
  merge,
  of,
  startWith,
  switchMap,
  take,
  tap,
  timer,
  type Observable,
} from "rxjs";
import { isRecord } from "../shared/errors";
import { writeData } from "../shared/exact-json";
import { toOutput } from "../agent/results/tool-output";
import { resultText } from "../agent/results/result-text";
import { cancellable } from "../shared/operators/abort";
import type { ToolCall, ToolOutput } from "../types/widget";
import { DEPARTED, leaving } from "./navigation";
import type { Tool } from "./tools";

/** What is known of a running call before the loop has its answer. The page may be gone by then. */
export type CallProgress =
  | { readonly type: "form"; readonly awaitsSubmit?: ToolCall }
  | { readonly type: "output"; readonly output?: ToolOutput };

type Settlement = { readonly output: ToolOutput } | { readonly cause: unknown };

/** How long a result waits for a navigation to start, which a form does a task after its submit. */
const DEPARTURE_MS = 10;
/** How long a result waits for the page to unload. A download or an empty response keeps the page, and fires no event. */
const UNLOAD_MS = 10_000;

/** The W3C polyfill gives this error for a tool that returned nothing, as one that only navigates often does. */
const saysNothing = (settled: Settlement): boolean =>
  "output" in settled
    ? !settled.output.isError && !resultText(settled.output)
    : isRecord(settled.cause) && settled.cause.name === "OperationError";

/** What the call would have come to, if the page were to go now. */
function outputSoFar(isLeaving: boolean, settled: Settlement | undefined): ToolOutput | undefined {
  if (isLeaving && (!settled || saysNothing(settled))) return DEPARTED;
  return settled && "output" in settled ? settled.output : undefined;
}

/** Structured content may hold a BigInt or a framework's proxy, and a view must be able to save the state. */
const asJson = (returned: unknown, tool: Tool, { input }: ToolCall): ToolOutput =>
  toOutput(writeData(toOutput(returned, tool, input)), tool, input);

function unwrap(settled: Settlement): ToolOutput {
  if ("cause" in settled) throw settled.cause;
  return settled.output;
}

/** Runs a call. While its navigation is under way the result is held, so that the next step sees the next page. */
export function execute(
  tool: Tool,
  call: ToolCall,
  report: (progress: CallProgress) => void,
): Observable<ToolOutput> {
  const settled$ = cancellable<Settlement>(async (signal) => ({
    output: asJson(await tool.execute(structuredClone(call.input), { signal }), tool, call),
  })).pipe(catchError((cause: unknown) => of({ cause })));

  const form$ = defer(
    () =>
      tool.submitted$?.pipe(
        map(() => undefined),
        startWith(call),
      ) ?? EMPTY,
  ).pipe(
    tap((awaitsSubmit) => report({ type: "form", awaitsSubmit })),
    ignoreElements(),
  );
  const output$ = combineLatest([
    leaving(tool.name).pipe(startWith(false)),
    settled$.pipe(startWith(undefined)),
  ]).pipe(
    tap(([isLeaving, settled]) => report({ type: "output", output: outputSoFar(isLeaving, settled) })),
    switchMap(([isLeaving, settled]) =>
      settled ? timer(isLeaving ? UNLOAD_MS : DEPARTURE_MS).pipe(map(() => unwrap(settled))) : EMPTY,
    ),
  );
  return merge(form$, output$).pipe(take(1));
}
