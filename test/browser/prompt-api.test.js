import { createServer } from "vite";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { launchChromium } from "../support/chromium";

// The headless shell has the real bindings over a backend that echoes, with a window of 1,000 characters.

let server, browser, page;

beforeAll(async () => {
  server = await createServer({
    configFile: false,
    cacheDir: ".cache/vite-prompt-api",
    logLevel: "error",
    server: { port: 0, watch: null, ws: false },
    optimizeDeps: { entries: ["src/index.ts"] },
  });
  await server.listen();
  browser = await launchChromium({ program: "shell" });
});

afterAll(async () => {
  await browser?.close();
  await server?.close();
});

beforeEach(async () => {
  page = await browser.newPage();
  await page.route("**/page", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: `<script type="module">import * as library from "/src/index.ts"; (${setUp})(library);</script>`,
    }),
  );
  await page.goto(`${server.resolvedUrls.local[0]}page`);
});

afterEach(() => page.close());

/** Runs in the page. */
function setUp({ createLocalAdapter, createPromptApiProvider }) {
  const provider = createPromptApiProvider();
  const sessions = [];
  const { LanguageModel } = globalThis;
  const create = LanguageModel.create.bind(LanguageModel);
  LanguageModel.create = async (options) => {
    const session = await create(options);
    sessions.push(session);
    return session;
  };

  window.fixture = {
    provider,
    sessions,

    /** Every prompt still goes through the real session; only the echoed words are replaced. */
    answerWith(...answers) {
      const { promptStreaming } = LanguageModel.prototype;
      LanguageModel.prototype.promptStreaming = function (...input) {
        const flush = (stream) => stream.enqueue(JSON.stringify(answers.shift()));
        return promptStreaming.apply(this, input).pipeThrough(new TransformStream({ transform() {}, flush }));
      };
    },

    request: (content, signal = new AbortController().signal) => ({
      system: "Be brief.",
      tools: [],
      messages: [{ role: "user", content }],
      signal,
    }),

    adapterWithSecond: (availability) =>
      createLocalAdapter({
        providers: [
          provider,
          {
            id: "second",
            label: "Second",
            availability: async () => availability,
            prepare: async () => {},
            generate: async ({ messages }) => ({ text: `Second heard: ${messages.at(-1).content}` }),
          },
        ],
      }),

    async send(adapter, text, tools = []) {
      const parts = await Array.fromAsync(
        adapter.run({
          messages: [{ id: "1", role: "user", parts: [{ type: "text", text }] }],
          tools,
          signal: new AbortController().signal,
          callTool: async () => ({ content: [{ type: "text", text: "Painted." }] }),
        }),
      );
      return { types: parts.map(({ type }) => type), text: parts.map(({ delta }) => delta ?? "").join("") };
    },

    stateOf: (session) =>
      session.measureContextUsage("x").then(
        () => "alive",
        () => "destroyed",
      ),
  };
}

const download = () => page.evaluate(() => window.fixture.provider.prepare(() => {}));

test("downloads with progress from 0 to 1 (A7)", async () => {
  const { before, progress, after } = await page.evaluate(async () => {
    const { provider } = window.fixture;
    const before = await provider.availability();
    const progress = [];
    await provider.prepare((value) => progress.push(value));
    return { before, progress, after: await provider.availability() };
  });
  expect([before.state, after.state]).toEqual(["needs-download", "available"]);
  expect([progress[0], progress.at(-1)]).toEqual([0, 1]);
});

test("a cancelled download is an AbortError, and breaks nothing (A8)", async () => {
  const outcome = await page.evaluate(async () => {
    const { provider } = window.fixture;
    const cancel = new AbortController();
    const prepared = provider.prepare(() => {}, cancel.signal);
    cancel.abort("closed");
    return { error: await prepared.catch(({ name }) => name), broken: provider.broken };
  });
  expect(outcome).toEqual({ error: "AbortError", broken: undefined });
});

test("fits follows the real window, and neither an overflow nor an abort breaks the provider", async () => {
  await download();
  const outcome = await page.evaluate(async () => {
    const { provider, request } = window.fixture;
    const errorOf = (...given) => provider.generate(request(...given)).catch(({ name }) => name);
    return {
      fits: [await provider.fits(request("x".repeat(600))), await provider.fits(request("x".repeat(800)))],
      errors: [await errorOf("x".repeat(2000)), await errorOf("Hi", AbortSignal.abort())],
      broken: provider.broken,
    };
  });
  expect(outcome).toEqual({
    fits: [true, false],
    errors: ["QuotaExceededError", "AbortError"],
    broken: undefined,
  });
});

test("a call and its answer share one session, and the run leaves none alive", async () => {
  await download();
  const outcome = await page.evaluate(async () => {
    const { adapterWithSecond, answerWith, send, sessions, stateOf } = window.fixture;
    answerWith({ tool: "paint", arguments: {} }, { reply: "It is painted." });
    const tools = [{ name: "paint", description: "Paints.", inputSchema: { type: "object" } }];
    const reply = await send(adapterWithSecond({ state: "available" }), "Paint it", tools);
    const used = sessions.filter(({ contextUsage }) => contextUsage > 0).length;
    return { ...reply, used, states: await Promise.all(sessions.map(stateOf)) };
  });
  expect(outcome).toMatchObject({ text: "It is painted.", used: 1 });
  expect(outcome.types).toContain("tool-result");
  expect(outcome.states).not.toContain("alive");
});

test("the echo is found out, the next provider answers, and a reload remembers (A12, A13, A14)", async () => {
  await download();
  const reply = await page.evaluate(() => {
    const { adapterWithSecond, send } = window.fixture;
    return send(adapterWithSecond({ state: "needs-download", cached: true }), "Hello");
  });
  expect(reply).toEqual({
    types: ["step-start", "message-start", "text-delta", "step-finish", "finish"],
    text: "Second heard: Hello",
  });
  await page.reload();
  expect(await page.evaluate(() => window.fixture.provider.broken)).toContain("echoes");
});

test("when the next provider needs a download, the reply says so (A12)", async () => {
  const outcome = await page.evaluate(async () => {
    const { adapterWithSecond, send } = window.fixture;
    const adapter = adapterWithSecond({ state: "needs-download", bytes: 123 });
    await adapter.prepare();
    return { ...(await send(adapter, "Hello")), status: adapter.status() };
  });
  expect(outcome).toMatchObject({
    text: "Chrome's built-in model can't run on this device. Download the on-device model below, then send your message again.",
    status: { state: "needs-download", bytes: 123 },
  });
});
