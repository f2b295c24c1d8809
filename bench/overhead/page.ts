import {
  createLocalAdapter,
  createPromptApiProvider,
  type AgentMessage,
  type AgentRunRequest,
  type LocalAdapter,
  type LocalProvider,
} from "@webmcp-agents/local-agent";
import { writeCall } from "../../src/shared/call-syntax";
import { ACCOUNT_TOOLS, LONG_CHAT, SMALL_PRINT } from "../fixtures";

export interface Timing {
  readonly firstMs: number;
  readonly medianMs: number;
}

interface Session {
  promptStreaming(this: Session, input: string): ReadableStream<string>;
  destroy(): void;
}

declare const LanguageModel: { prototype: Session; create(): Promise<Session> };

const REPEATS = 9;
const QUESTION = "Get my wishlist, and tell me how long delivery takes.";

/** About what the default window holds. */
const WINDOW_CHARACTERS = 8000;

async function timed(work: () => Promise<unknown>): Promise<Timing> {
  const samples: number[] = [];
  while (samples.length < REPEATS) {
    const start = performance.now();
    await work();
    samples.push(performance.now() - start);
  }
  return { firstMs: samples[0]!, medianMs: samples.toSorted((a, b) => a - b)[REPEATS >> 1]! };
}

const message = (role: AgentMessage["role"], text: string, at = 0): AgentMessage => ({
  id: `m${at}`,
  role,
  parts: [{ type: "text", text }],
});

async function send(adapter: LocalAdapter, request: Partial<AgentRunRequest>): Promise<void> {
  const parts = adapter.run({
    messages: [message("user", QUESTION)],
    tools: [],
    signal: new AbortController().signal,
    callTool: () => Promise.resolve({ content: [] }),
    ...request,
  });
  for await (const part of parts) if ("error" in part) throw new Error(part.error);
}

/** One call and then an answer, in no time, so that all the time is the library's. */
const instant: LocalProvider = {
  id: "instant",
  label: "Instant",
  availability: () => Promise.resolve({ state: "available" }),
  prepare: () => Promise.resolve(),
  fits: (prompt) => Promise.resolve(JSON.stringify(prompt).length <= WINDOW_CHARACTERS),
  generate({ messages, tools }) {
    const call = writeCall({
      name: tools.find(({ name }) => name.startsWith("get_"))!.name,
      arguments: { id: 1 },
    });
    return Promise.resolve({ text: messages.at(-1)?.role === "tool" ? "It takes 3 days." : call });
  },
};

const cycled = <T>(items: readonly T[], length: number) =>
  Array.from({ length }, (_, at) => items[at % items.length]!);

const INPUTS = {
  tools: (count: number) => ({
    tools: cycled(ACCOUNT_TOOLS, count).map((tool, at) => ({ ...tool, name: `${tool.name}_${at}` })),
  }),
  messages: (count: number) => ({
    messages: [...cycled(LONG_CHAT, count), { role: "user", text: QUESTION } as const].map(
      ({ role, text }, at) => message(role, text, at),
    ),
  }),
  "result characters"(count: number) {
    const text = "".padEnd(count, `${SMALL_PRINT}\n`);
    return { callTool: () => Promise.resolve({ content: [{ type: "text", text }] }) };
  },
};

export type Input = keyof typeof INPUTS;

export function wideRun(input: Input, size: number): Promise<Timing> {
  const adapter = createLocalAdapter({ providers: [instant] });
  const request = { tools: ACCOUNT_TOOLS.slice(0, 4), ...INPUTS[input](size) };
  return timed(() => send(adapter, request));
}

/** One message through the adapter, and through a bare session. */
export async function promptApi(): Promise<Record<"adapter" | "bare", Timing>> {
  // The provider rightly rejects a model that echoes. The echo still runs, and only its words are replaced.
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is applied to a session below
  const { promptStreaming } = LanguageModel.prototype;
  LanguageModel.prototype.promptStreaming = function (...input) {
    const answering = new TransformStream<string, string>({
      transform: () => undefined,
      flush: (output) => output.enqueue('{"reply":"It takes 3 days."}'),
    });
    return promptStreaming.apply(this, input).pipeThrough(answering);
  };

  const adapter = createLocalAdapter({ providers: [createPromptApiProvider()] });
  await adapter.prepare();
  const bare = await timed(async () => {
    const session = await LanguageModel.create();
    await session.promptStreaming(QUESTION).pipeTo(new WritableStream());
    session.destroy();
  });
  return { bare, adapter: await timed(() => send(adapter, { tools: ACCOUNT_TOOLS.slice(0, 1) })) };
}
