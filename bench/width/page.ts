import { createLocalAdapter, createPromptApiProvider, type LocalAdapter } from "@webmcp-agents/local-agent";
import { createChat } from "@webmcp-agents/local-agent/chat";
import { filter, firstValueFrom } from "rxjs";
import { toMessage } from "../fixtures";
import { median } from "../format";
import { checkReply, historyOf, instantProvider, QUESTION, toolsOf, type Sizes } from "./inputs";

export interface Timing {
  readonly ms: number;
  /** Zero under 50 ms. */
  readonly longestTaskMs: number;
}

interface Session {
  promptStreaming(this: Session, input: string): ReadableStream<string>;
  destroy(): void;
}

declare const LanguageModel: { prototype: Session; create(): Promise<Session> };

const pause = () => new Promise((resolve) => setTimeout(resolve));

async function timed(work: () => Promise<unknown>): Promise<Timing> {
  await pause();
  const tasks: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: "longtask" });
  const start = performance.now();
  await work();
  const ms = performance.now() - start;
  // A task is reported only once it has ended.
  await pause();
  return {
    ms,
    longestTaskMs: Math.max(0, ...[...tasks, ...observer.takeRecords()].map((task) => task.duration)),
  };
}

const adapterFor = (sizes: Sizes) => createLocalAdapter({ providers: [instantProvider(sizes)] });

function requestFor(sizes: Sizes) {
  const messages = [...historyOf(sizes), toMessage({ role: "user", text: QUESTION }, sizes.messages)];
  const tools = toolsOf(sizes);
  return { messages, tools, signal: new AbortController().signal, callTool: tools[0]!.execute };
}

async function send(adapter: LocalAdapter, request: ReturnType<typeof requestFor>): Promise<string> {
  let text = "";
  for await (const part of adapter.run(request)) {
    if ("error" in part) throw new Error(part.error);
    if (part.type === "text-delta") text += part.delta;
  }
  return text;
}

export function run(sizes: Sizes): Promise<Timing> {
  const [adapter, request] = [adapterFor(sizes), requestFor(sizes)];
  return timed(async () => checkReply(await send(adapter, request), sizes));
}

export function chat(sizes: Sizes): Promise<Timing> {
  const options = { adapter: adapterFor(sizes), tools: toolsOf(sizes), restore: historyOf(sizes) };
  return timed(async () => {
    const { send, state$ } = createChat(options);
    send(QUESTION);
    await firstValueFrom(state$.pipe(filter(({ running }) => !running)), { defaultValue: undefined });
    checkReply(JSON.stringify(state$.getValue().messages.at(-1)), sizes);
  });
}

/** Waits for a frame in which `isDone` holds, and for that frame to be drawn. */
async function painted(isDone: () => unknown) {
  do await new Promise(requestAnimationFrame);
  while (!isDone());
  await pause();
}

/** The built script, as a site with no bundler loads it. */
export async function element(sizes: Sizes): Promise<Record<"paint" | "open" | "reply", Timing>> {
  const links = Array.from(
    { length: sizes.links },
    (_, at) => `<a href="/${at}" toolname="open_${at}" tooldescription="Open page ${at}.">Page ${at}</a>`,
  );
  document.body.innerHTML = `<nav>${links.join(" ")}</nav><local-agent></local-agent>`;
  sessionStorage.setItem("local-agent:chat", JSON.stringify({ messages: historyOf(sizes) }));
  const agent = Object.assign(document.querySelector("local-agent")!, { adapter: adapterFor(sizes) });
  const registry = () =>
    (document as unknown as { modelContext: { registerTool(tool: object): unknown } }).modelContext;
  const find = (selector: string) => agent.shadowRoot?.querySelector<HTMLElement>(selector);
  const script = "/library/local-agent.js";
  await painted(() => true);

  const paint = await timed(() => import(script).then(() => painted(() => find("[part~=launcher]"))));
  await Promise.all(toolsOf(sizes).map((tool) => registry().registerTool(tool)));
  const open = await timed(() => {
    find("[part~=launcher]")!.click();
    return painted(() => find("[data-state=ready]"));
  });
  Object.assign(find("textarea")!, { value: QUESTION }).dispatchEvent(new Event("input", { bubbles: true }));
  await painted(() => true);
  const reply = await timed(() => {
    find("[part~=send]")!.click();
    return painted(() => !find("[part~=stop]"));
  });
  checkReply(find(".thread")!.textContent, sizes);
  return { paint, open, reply };
}

/** The median time of a message through the adapter, less that of one through a bare session. */
export async function promptApi(sizes: Sizes): Promise<number> {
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

  async function medianMs(work: () => Promise<unknown>) {
    const samples: number[] = [];
    while (samples.length < 9) samples.push((await timed(work)).ms);
    return median(samples);
  }

  const adapter = createLocalAdapter({ providers: [createPromptApiProvider()] });
  await adapter.prepare();
  const bare = await medianMs(async () => {
    const session = await LanguageModel.create();
    await session.promptStreaming(QUESTION).pipeTo(new WritableStream());
    session.destroy();
  });
  return (await medianMs(() => send(adapter, requestFor(sizes)))) - bare;
}
