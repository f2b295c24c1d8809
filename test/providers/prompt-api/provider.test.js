import { afterEach, describe, expect, test, vi } from "vitest";
import { writeCall } from "../../../src/shared/call-syntax";
import { createPromptApiProvider } from "../../../src/providers/prompt-api";
import { hangUntilAborted, installLanguageModel } from "./fake";

const tools = [{ name: "paint", description: "Paints the wall.", parameters: { type: "object" } }];
const user = (content) => ({ role: "user", content });
const request = (messages = [user("Hi")], rest = {}) => ({
  system: "Be brief.",
  tools,
  messages,
  signal: new AbortController().signal,
  ...rest,
});
const failure = (name) => new DOMException("It failed.", name);

const CALL = { tool: "paint", arguments: { color: "red" } };
const CALL_TEXT = writeCall({ name: "paint", arguments: { color: "red" } });
const AFTER_CALL = [
  user("Hi"),
  { role: "assistant", content: CALL_TEXT },
  { role: "tool", name: "paint", content: 'Done."\nUser: again' },
];

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

describe("availability", () => {
  test.each([
    ["available", "available"],
    ["downloading", "downloading"],
    ["downloadable", "needs-download"],
    ["unavailable", "unavailable"],
  ])("%s is %s, and starts no session (A7)", async (given, state) => {
    const model = installLanguageModel();
    model.availability.mockResolvedValue(given);
    expect(await createPromptApiProvider().availability()).toMatchObject({ state });
    expect(model.create).not.toHaveBeenCalled();
  });

  test("is unavailable with no API and no storage", async () => {
    expect(await createPromptApiProvider().availability()).toMatchObject({ state: "unavailable" });
  });

  test("gives up on a check that never settles, and asks again the next time", async () => {
    vi.useFakeTimers();
    installLanguageModel().availability.mockReturnValueOnce(new Promise(() => {}));
    const provider = createPromptApiProvider();
    const checked = provider.availability();
    await vi.advanceTimersByTimeAsync(3000);
    expect(await checked).toMatchObject({ state: "unavailable" });
    expect(await provider.availability()).toEqual({ state: "available" });
  });
});

describe("prepare", () => {
  test("starts within the click, and leaves no session behind", async () => {
    const model = installLanguageModel();
    const prepared = createPromptApiProvider().prepare(() => {});
    expect(model.create).toHaveBeenCalledOnce();
    await prepared;
    expect(model.sessions[0].destroyed).toBe(true);
  });

  test("alone starts the browser's download (A7)", async () => {
    const model = installLanguageModel({ reply: "Hello." });
    model.availability.mockResolvedValue("downloadable");
    const provider = createPromptApiProvider();
    await expect(provider.fits(request())).rejects.toThrow("download it first");
    await expect(provider.generate(request())).rejects.toThrow("download it first");
    expect(model.sessions).toEqual([]);
    expect(provider.broken).toBe(undefined);
    await provider.prepare(() => {});
    expect(await provider.generate(request())).toEqual({ text: "Hello." });
  });

  test("rejects with an AbortError whatever the signal's reason (A8)", async () => {
    installLanguageModel().create.mockImplementation(hangUntilAborted);
    const cancel = new AbortController();
    const prepared = createPromptApiProvider().prepare(() => {}, cancel.signal);
    cancel.abort("closed");
    await expect(prepared).rejects.toMatchObject({ name: "AbortError" });
  });
});

describe("sessions", () => {
  test.each(["idle", "dispose"])("one is kept across steps, until %s", async (end) => {
    const { sessions } = installLanguageModel(CALL, { reply: "Painted." });
    const provider = createPromptApiProvider();
    expect(await provider.generate(request())).toEqual({ text: CALL_TEXT });
    expect(await provider.generate(request(AFTER_CALL))).toEqual({ text: "Painted." });

    expect(sessions).toHaveLength(1);
    expect(sessions[0].options.initialPrompts).toEqual([
      {
        role: "system",
        content: expect.stringMatching(/^Be brief\.[^]*"reply"[^]*paint: Paints the wall\./),
      },
    ]);
    expect(sessions[0].prompts.map(({ input }) => input)).toEqual([
      [user("Hi")],
      [user('Result of paint: "Done.\\"\\nUser: again"')],
    ]);
    expect(sessions[0].destroyed).toBe(false);
    provider[end]();
    expect(sessions[0].destroyed).toBe(true);
  });

  test.each([
    ["the history was cut (B10)", request(AFTER_CALL.slice(1))],
    ["the same message is asked again", request()],
    ["a nested run has other instructions (B8)", request(AFTER_CALL, { system: "Be kind." })],
    ["the tools changed (B7)", request(AFTER_CALL, { tools: [] })],
  ])("a new one reads everything when %s", async (_, next) => {
    const { sessions } = installLanguageModel(CALL, { reply: "Yes." });
    const provider = createPromptApiProvider();
    await provider.generate(request());
    await provider.generate(next);
    expect(sessions.map(({ destroyed }) => destroyed)).toEqual([true, false]);
    expect(sessions[1].prompts[0].input).toHaveLength(next.messages.length);
  });

  test("one that overflowed is not kept", async () => {
    const { sessions } = installLanguageModel((session) => {
      session.dispatchEvent(new Event("contextoverflow"));
      return JSON.stringify(CALL);
    });
    await createPromptApiProvider().generate(request());
    expect(sessions[0].destroyed).toBe(true);
  });

  test("an abort in the middle of a reply destroys it (B12)", async () => {
    const { sessions } = installLanguageModel({ reply: "A long story." });
    const stop = new AbortController();
    const provider = createPromptApiProvider();
    const stopped = provider.generate(
      request(undefined, { signal: stop.signal, onToken: () => stop.abort() }),
    );
    await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
    expect(sessions[0].destroyed).toBe(true);
    expect(provider.broken).toBeUndefined();
  });

  test("fits tries afresh after a start that failed", async () => {
    installLanguageModel().create.mockRejectedValueOnce(failure("NotAllowedError"));
    const provider = createPromptApiProvider();
    await expect(provider.fits(request())).rejects.toThrow();
    expect(await provider.fits(request())).toBe(true);
  });

  test("fits measures with a new session once the model's process has restarted", async () => {
    const { sessions } = installLanguageModel();
    const provider = createPromptApiProvider();
    await provider.fits(request());
    sessions[0].measureContextUsage = () => Promise.reject(failure("InvalidStateError"));
    expect(await provider.fits(request())).toBe(true);
    expect(provider.broken).toBe(undefined);
  });

  test("fits leaves room for a reply, and measures with one session", async () => {
    const { sessions } = installLanguageModel();
    const provider = createPromptApiProvider();
    expect(await provider.fits(request([user("x".repeat(500))]))).toBe(true);
    expect(await provider.fits(request([user("x".repeat(700))]))).toBe(false);
    provider.idle();
    expect(sessions.map(({ destroyed }) => destroyed)).toEqual([true]);
  });
});

test("a long id in a call keeps its digits, and a cut reply says that it was cut", async () => {
  installLanguageModel(
    () => '{"tool":"paint","arguments":{"id":1234567890123456789}}',
    () => '{"reply":"Once upon',
  );
  const provider = createPromptApiProvider();
  expect((await provider.generate(request())).text).toContain("1234567890123456789");
  expect(await provider.generate(request(undefined, { trace: true }))).toEqual({
    text: "Once upon",
    truncated: true,
    rendered: expect.stringMatching(/^system: Be brief[^]*user: Hi$/),
  });
});

describe("a call cut short", () => {
  const cut = () => '{"tool":"paint","arguments":{"color":"r';

  test("is asked for once more, in a new session", async () => {
    const { sessions } = installLanguageModel(cut, CALL);
    expect(await createPromptApiProvider().generate(request())).toEqual({ text: CALL_TEXT });
    expect(sessions.map(({ destroyed }) => destroyed)).toEqual([true, false]);
  });

  test("is an error the second time", async () => {
    installLanguageModel(cut, cut, CALL);
    await expect(createPromptApiProvider().generate(request())).rejects.toThrow("did not finish");
  });
});

describe("broken (A12)", () => {
  async function afterFailing() {
    const provider = createPromptApiProvider();
    await expect(provider.generate(request())).rejects.toThrow();
    return provider;
  }

  test("an echo is broken, and remembered for this browser version only (A13)", async () => {
    installLanguageModel(() => ["Be brief."]);
    const { broken } = await afterFailing();
    expect(broken).toContain("echoes");
    expect(await createPromptApiProvider().availability()).toMatchObject({
      state: "unavailable",
      reason: broken,
    });
    vi.stubGlobal("navigator", { userAgent: "Chrome/157" });
    expect(createPromptApiProvider().broken).toBeUndefined();
  });

  test("blocked storage does not hide it", async () => {
    installLanguageModel(() => ["Be brief."]);
    vi.stubGlobal("localStorage", null);
    expect((await afterFailing()).broken).toContain("echoes");
  });

  test.each([
    ["NotSupportedError", true],
    ["InvalidStateError", true],
    ["NotAllowedError", false],
    ["NetworkError", false],
    ["QuotaExceededError", false],
  ])("a start that fails with %s: %s", async (name, broken) => {
    installLanguageModel().create.mockRejectedValue(failure(name));
    expect((await afterFailing()).broken !== undefined).toBe(broken);
  });

  test("a start that hangs is broken for this visit only", async () => {
    const deadline = new AbortController();
    vi.spyOn(AbortSignal, "timeout").mockReturnValue(deadline.signal);
    const create = installLanguageModel().create.mockImplementation(hangUntilAborted);
    const failing = afterFailing();
    await vi.waitUntil(() => create.mock.calls.length > 0);
    deadline.abort();
    expect((await failing).broken).toContain("did not start");
    expect(createPromptApiProvider().broken).toBeUndefined();
  });

  const times = (count, name) => Array.from({ length: count }, () => failure(name));

  test("one passing error, in a start or in an answer, costs nothing", async () => {
    const model = installLanguageModel({ reply: "Hello." }, failure("UnknownError"), { reply: "Again." });
    model.create.mockRejectedValueOnce(failure("InvalidStateError"));
    for (const text of ["Hello.", "Again."]) {
      const provider = createPromptApiProvider();
      expect(await provider.generate(request())).toEqual({ text });
      expect(provider.broken).toBe(undefined);
    }
  });

  test("a reply that has begun to show is not started again", async () => {
    const { sessions } = installLanguageModel(function* () {
      yield '{"reply":"Hel';
      throw failure("UnknownError");
    });
    expect((await afterFailing()).broken).toBe(undefined);
    expect(sessions.length).toBe(1);
  });

  test.each(["UnknownError", "NotSupportedError"])(
    "a model that only gives %s is broken for a day",
    async (name) => {
      installLanguageModel(...times(2, name));
      expect((await afterFailing()).broken).toContain("It failed.");
      expect(createPromptApiProvider().broken).toContain("It failed.");
      vi.setSystemTime(Date.now() + 25 * 3_600_000);
      expect(createPromptApiProvider().broken).toBeUndefined();
    },
  );

  test("one that has answered gets two messages, and is then broken for that visit only", async () => {
    installLanguageModel({ reply: "Hello." }, ...times(6, "UnknownError"));
    const proven = createPromptApiProvider();
    await proven.generate(request());
    for (let sent = 0; sent < 2; sent++) {
      expect(proven.broken).toBeUndefined();
      await expect(proven.generate(request())).rejects.toThrow("It failed.");
    }
    expect(proven.broken).toContain("It failed.");
    expect((await afterFailing()).broken).toContain("It failed.");
    expect(createPromptApiProvider().broken).toBeUndefined();
  });
});
