import { defer, EMPTY, firstValueFrom, fromEvent, startWith, switchMap, timeout, timer } from "rxjs";
import type { ToolAnnotations } from "../types/widget";
import { formNamed, submitsOf, withFieldTitles } from "./forms";
import type { Tool, ToolSource } from "./tools";

/** What Chromium and the polyfills have in common. An absent property is null in some of them. */
interface WebMcpTool {
  readonly name: string;
  readonly title?: string | null;
  readonly description: string;
  readonly inputSchema?: object | null;
  readonly annotations?: (ToolAnnotations & { readonly debugging?: boolean }) | null;
  readonly source?: unknown;
  readonly window?: unknown;
}

interface ModelContext extends EventTarget {
  getTools(): Promise<WebMcpTool[]>;
  executeTool(tool: WebMcpTool, input: unknown, options: { signal: AbortSignal }): Promise<string | null>;
}

/** A page often registers its next tools a render after the call that led to them. */
const QUIET_MS = 50;
const RESTLESS_MS = 1000;

const modelContext = () =>
  (globalThis as { document?: { modelContext?: ModelContext } }).document?.modelContext;

const isOwn = (tool: WebMcpTool) => (tool.source ?? tool.window) === globalThis;

const formOf = ({ name, source, window }: WebMcpTool) =>
  formNamed(name, (source ?? window) as Window | undefined);

/** Every result arrives as text. Chromium passes a string as it is, and the W3C polyfill quotes it. */
function readResult(text: string | null): unknown {
  if (text === null || text === "undefined") return undefined;
  try {
    const value: unknown = JSON.parse(text);
    // Data stays as it was written, since parsing rounds long numbers.
    return typeof value === "string" ? value : text;
  } catch {
    return text;
  }
}

function toTool(context: ModelContext, listed: WebMcpTool): Tool {
  const { name, title, description, inputSchema, annotations } = listed;
  return {
    name,
    title: title ?? undefined,
    description,
    inputSchema: formOf(listed) ? withFieldTitles(inputSchema) : (inputSchema ?? undefined),
    annotations: annotations ?? undefined,
    get submitted$() {
      return submitsOf(formOf(listed));
    },
    async execute(input, options) {
      // Where the input is a required argument, it is JSON text. Trying both forms could run a tool twice.
      const argument = context.executeTool.length > 1 ? JSON.stringify(input) : input;
      return readResult(await context.executeTool(listed, argument, options));
    },
  };
}

/** The tools of `document.modelContext`, as they are whenever they are needed. */
export function webMcpTools(): ToolSource {
  const changes$ = defer(() => {
    const context = modelContext();
    return context ? fromEvent(context, "toolchange") : EMPTY;
  });

  async function list(): Promise<Tool[]> {
    const context = modelContext();
    if (!context) {
      throw new Error("This page has no WebMCP. Load @w3c/webmcp-polyfill, on HTTPS or localhost.");
    }
    const tools$ = defer(() => context.getTools());
    const settled$ = changes$.pipe(
      startWith(undefined),
      switchMap(() => timer(QUIET_MS).pipe(switchMap(() => tools$))),
      timeout({ first: RESTLESS_MS, with: () => tools$ }),
    );
    return (
      (await firstValueFrom(settled$, { defaultValue: [] }))
        .filter(({ annotations }) => !annotations?.debugging)
        // A frame may use a name that the page does, and must not take the page's calls.
        .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)))
        .map((listed) => toTool(context, listed))
    );
  }

  return Object.assign(list, { changes$ });
}
