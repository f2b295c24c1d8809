import { Subject } from "rxjs";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { createLocalAdapter, detectLocalProviders } from "../../src/index";
import {
  adapterOn,
  ask,
  CACHED,
  collect,
  deferred,
  downloadable,
  never,
  only,
  scripted,
  settle,
  textOf,
  tool,
  watch,
} from "./support";

const NOT_READY = [{ type: "error", error: "The on-device model isn't ready: download it first." }];
const withState = (id, now) => scripted([id], { id, now, models: () => [{ id }] });

beforeEach(() => vi.stubGlobal("window", {}));
afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

describe("creation", () => {
  it("A1: the widget can work through each member, called without `this`", async () => {
    const provider = downloadable(undefined, undefined, {
      models: () => [{ id: "a" }],
      selectModel: vi.fn(),
    });
    const { status, subscribe, prepare, models, selectModel, run } = adapterOn(provider);
    const seen = [];
    subscribe(() => seen.push(status().state));
    await selectModel("a");
    expect(provider.selectModel).toHaveBeenCalledExactlyOnceWith("a");
    expect(models()).toEqual([{ id: "a" }]);
    const preparing = prepare();
    provider.transfers[0].resolve();
    await preparing;
    expect(seen.slice(-4)).toEqual(["needs-download", "downloading", "downloading", "ready"]);
    expect(textOf(await collect(run(ask())))).toBe("Hello.");
  });

  it("A1: has labelParts only with the default label", () => {
    expect(createLocalAdapter()).toMatchObject({
      id: "local",
      label: "On-device",
      labelParts: { kind: "on-device" },
    });
    expect(createLocalAdapter({ label: "Here" })).not.toHaveProperty("labelParts");
  });

  it("A2: ignores the default provider's options beside providers, and maxTools always", async () => {
    const [provider, worker] = [scripted(), vi.fn()];
    const adapter = adapterOn(provider, { model: 1, models: 2, dtype: "q9", worker, maxTools: 1 });
    await collect(adapter.run(ask("Hi", { tools: [tool("a"), tool("b")] })));
    expect(provider.prompts[0].tools).toHaveLength(2);
    expect(worker).not.toHaveBeenCalled();
  });

  it.each([
    [{ maxSteps: 0 }, /maxSteps.* 0/],
    [{ maxSteps: NaN }, /maxSteps.*NaN/],
    [{ maxSteps: "4" }, /maxSteps.*"4"/],
    [{ stepTimeoutMs: NaN }, /stepTimeoutMs/],
    [{ instructions: 3 }, /instructions/],
    [{ label: 3 }, /label/],
    [{ maxStep: 3 }, /no option "maxStep"/],
    [{ providers: [] }, /providers/],
    [{ providers: [scripted(), { id: "x" }] }, /providers\[1\]\.availability/],
  ])("names the wrong option in %o", (options, message) => {
    expect(() => createLocalAdapter(options)).toThrow(message);
  });
});

describe("detection", () => {
  it.each([
    ["status()", (adapter) => adapter.status()],
    ["status$", (adapter) => adapter.status$.subscribe()],
  ])("A4: starts once, at the first use of %s, and only in a browser", async (_, use) => {
    const provider = scripted();
    const adapter = adapterOn(provider);
    adapter.subscribe(() => {});
    vi.unstubAllGlobals();
    use(adapter);
    await settle();
    expect(provider.checks).toBe(0);

    vi.stubGlobal("window", {});
    use(adapter);
    expect(adapter.status()).toEqual({ state: "loading" });
    await settle();
    expect(provider.checks).toBe(1);
    expect(adapter.status$.getValue()).toEqual({ state: "ready" });
  });

  it("A5: prefers available, then cached, then downloading, then needs-download", async () => {
    const providers = [
      withState("needs", { state: "needs-download" }),
      withState("downloading", { state: "downloading" }),
      withState("cached", CACHED),
      withState("available", { state: "available" }),
    ];
    for (; providers.length > 0; providers.pop()) {
      const adapter = adapterOn([...providers, withState("later", providers.at(-1).now)]);
      await watch(adapter);
      expect(adapter.models()).toEqual([{ id: providers.at(-1).id }]);
    }
  });

  it("A5: passes over broken, throwing and senseless providers, and gives the first reason", async () => {
    const broken = scripted([], { broken: "Gone." });
    const rest = [broken, scripted([], { availability: () => JSON.parse("{") }), withState("odd", null)];
    const reasonWith = async (now) => (await watch(adapterOn([withState("first", now), ...rest])))[0].reason;
    expect(await reasonWith({ state: "unavailable", reason: "No GPU." })).toBe("No GPU.");
    expect(await reasonWith({ state: "asleep" })).toBe("No on-device model can run in this browser.");
    expect(broken.checks).toBe(0);
  });

  it("A6: shows a download's size and note, and invites the person to continue one", async () => {
    const needed = { state: "needs-download", bytes: 5, note: "Once." };
    expect(await watch(adapterOn(withState("a", { ...needed, cached: false })))).toEqual([needed]);
    expect(await watch(adapterOn(withState("a", { state: "downloading" })))).toEqual([
      { state: "needs-download", note: expect.stringMatching(/continue/i) },
    ]);
  });

  it("B1: returns one object until the status changes, and calls no listener meanwhile", async () => {
    const changes$ = new Subject();
    const provider = scripted([], { changes$, now: { state: "needs-download" } });
    const [adapter, listener] = [adapterOn(provider), vi.fn()];
    const unsubscribe = adapter.subscribe(listener);
    expect(adapter.status()).toBe(adapter.status());
    expect(listener).not.toHaveBeenCalled();
    await settle();
    const before = adapter.status();
    changes$.next();
    await settle();
    expect(adapter.status()).toBe(before);

    unsubscribe();
    provider.now = CACHED;
    changes$.next();
    await settle();
    expect(adapter.status().state).toBe("ready");
    expect(listener.mock.calls.length).toBe(1);
  });

  it("carries on past a listener that throws", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const adapter = adapterOn(scripted());
    adapter.subscribe(() => JSON.parse("{"));
    expect(await watch(adapter)).toEqual([{ state: "ready" }]);
    expect(logged).toHaveBeenCalledOnce();
  });

  it("detectLocalProviders reports each provider", async () => {
    const throwing = scripted([], { id: "b", availability: () => Promise.reject(new Error("No.")) });
    expect(await detectLocalProviders([withState("a", CACHED), throwing])).toEqual([
      { id: "a", availability: CACHED },
      { id: "b", availability: { state: "unavailable", reason: "No." } },
    ]);
  });
});

describe("prepare", () => {
  it("A7, B13: downloads only when asked, at once, once, and from 0 to 1", async () => {
    const provider = downloadable();
    const adapter = adapterOn(provider);
    const seen = await watch(adapter);
    await adapter.warm({ tools: [] });
    expect(provider.transfers).toHaveLength(0);

    const both = Promise.all([adapter.prepare(), adapter.prepare()]);
    expect(provider.transfers).toHaveLength(1);
    [0.5, 0.2, NaN, 7].forEach(provider.transfers[0].report);
    provider.transfers[0].resolve();
    await both;
    expect(seen.map(({ state, progress }) => progress ?? state)).toEqual([
      "needs-download",
      0,
      0.5,
      1,
      "ready",
    ]);
    expect(provider.transfers[0].signal.aborted).toBe(false);
  });

  it("A8: an abort cancels, restores the status and resolves, even if the provider ignores it", async () => {
    const provider = downloadable(undefined, undefined, { prepare: vi.fn(never) });
    const [adapter, controller] = [adapterOn(provider), new AbortController()];
    const [before] = await watch(adapter);
    const both = Promise.all([adapter.prepare(), adapter.prepare(controller.signal)]);
    controller.abort();
    await both;
    const [report, signal] = provider.prepare.mock.calls[0];
    report(0.9);
    await adapter.prepare(controller.signal);
    expect(adapter.status()).toEqual(before);
    expect(signal.aborted).toBe(true);
    expect(provider.prepare.mock.calls.length).toBe(1);
  });

  it("A8, B13: a failure sets the error and rejects, and Retry starts afresh", async () => {
    const provider = downloadable();
    const adapter = adapterOn(provider);
    await watch(adapter);
    const first = adapter.prepare();
    provider.transfers[0].reject(new Error("Offline."));
    await expect(first).rejects.toThrow("Offline.");
    expect(adapter.status()).toEqual({ state: "error", error: "The model couldn't load: Offline." });

    const second = adapter.prepare();
    provider.transfers[1].resolve();
    await second;
    expect(adapter.status()).toEqual({ state: "ready" });
  });

  it.each([
    ["whole", 1, true, { state: "needs-download", bytes: 900, note: "No GPU." }],
    ["whole", 1, false, { state: "needs-download", bytes: 900, note: "No GPU." }],
    ["cut", 0.5, true, { state: "error", error: "The model couldn't load: It failed." }],
  ])(
    "A8: a new offer before the failure of a %s download (%d, detected: %s) shows %j",
    async (_, progress, detected, status) => {
      const provider = downloadable(undefined, undefined, { changes$: new Subject() });
      const adapter = adapterOn(provider);
      await watch(adapter);
      const preparing = adapter.prepare();
      provider.transfers[0].report(progress);
      provider.availability = () =>
        settle().then(() => ({ state: "needs-download", bytes: 900, note: "No GPU." }));
      provider.changes$.next();
      if (detected) await settle().then(settle);
      provider.transfers[0].reject(new Error("It failed."));
      await expect(preparing).rejects.toThrow("It failed.");
      expect(adapter.status()).toEqual(status);
    },
  );

  it("asks for consent again when a failure is followed by the offer of another file", async () => {
    const provider = downloadable(undefined, undefined, { changes$: new Subject() });
    const adapter = adapterOn(provider);
    await watch(adapter);
    const preparing = adapter.prepare();
    provider.transfers[0].reject(new Error("The GPU failed."));
    await expect(preparing).rejects.toThrow();
    provider.now = { state: "needs-download", bytes: 900 };
    provider.changes$.next();
    await settle();
    expect(adapter.status()).toEqual(provider.now);
  });

  it("drops a provider that breaks, and downloads no other", async () => {
    const [first, second] = [downloadable(), downloadable({ state: "needs-download", bytes: 9 })];
    const adapter = adapterOn([first, second]);
    await watch(adapter);
    const preparing = adapter.prepare();
    first.broken = "A stub.";
    first.transfers[0].resolve();
    await expect(preparing).rejects.toThrow("A stub.");
    expect(adapter.status()).toEqual({ state: "needs-download", bytes: 9 });
    expect(second.transfers).toEqual([]);
  });
});

describe("a stored model", () => {
  it("A9, A11: shows as ready, and the first runs share its load", async () => {
    const provider = downloadable(CACHED);
    const adapter = adapterOn(provider);
    const seen = await watch(adapter);
    expect(provider.transfers).toHaveLength(0);
    const runs = Promise.all([collect(adapter.run(ask())), collect(adapter.run(ask()))]);
    await settle();
    provider.transfers[0].report(0.5);
    provider.transfers[0].resolve();
    expect((await runs).map(textOf)).toEqual(["Hello.", "Hello."]);
    expect(seen.map(({ state }) => state)).toEqual(["ready", "loading", "loading", "loading", "ready"]);
    expect(provider.transfers).toHaveLength(1);
  });

  it.each([
    [{ state: "needs-download" }, { state: "needs-download" }],
    [CACHED, { state: "error", error: "The model couldn't load: Unreadable." }],
  ])("A11: a failed load, with the provider then at %o, leads to %o", async (now, status) => {
    const provider = downloadable(CACHED);
    provider.load = async () => {
      provider.now = now;
      throw new Error("Unreadable.");
    };
    const adapter = adapterOn(provider);
    const failed = [{ type: "error", error: "The model couldn't load: Unreadable." }];
    expect(await collect(adapter.run(ask()))).toEqual(failed);
    expect(await collect(adapter.run(ask()))).toEqual(now.cached ? failed : NOT_READY);
    expect(adapter.status()).toEqual(status);
    expect(provider.transfers).toEqual([]);
  });

  it("A11: a run detects on a server too, and refuses before and during a download", async () => {
    vi.unstubAllGlobals();
    const adapter = adapterOn(downloadable());
    expect(await collect(adapter.run(ask()))).toEqual(NOT_READY);
    adapter.prepare();
    expect(await collect(adapter.run(ask()))).toEqual(NOT_READY);
  });

  it("is loaded again after a failed generation has lost it", async () => {
    const die = () => {
      provider.now = CACHED;
      throw new Error("The worker died.");
    };
    const provider = scripted([die, "Back."]);
    const adapter = adapterOn(provider);
    const seen = await watch(adapter);
    expect(await collect(adapter.run(ask()))).toEqual([{ type: "error", error: "The worker died." }]);
    expect(textOf(await collect(adapter.run(ask())))).toBe("Back.");
    expect(seen.map(({ state }) => state)).toEqual(["ready", "loading", "loading", "ready"]);
  });
});

describe("models", () => {
  function picker(now, script) {
    const provider = downloadable(now, script, {
      models: () => [{ id: "small" }, { id: "large" }, { id: "huge" }],
      selectModel(id) {
        provider.now =
          id === "huge"
            ? { state: "unavailable", reason: "Too large." }
            : { state: "needs-download", note: id };
      },
      removeModel: async () => void (provider.now = { state: "needs-download" }),
    });
    return [provider, adapterOn(provider)];
  }

  it("A10: lists the active provider's models, and detects again after a switch", async () => {
    const [, adapter] = picker(CACHED);
    expect(adapter.models()).toEqual([]);
    await adapter.selectModel("huge");
    expect(adapter.status().state).toBe("unavailable");
    expect(adapter.models().length).toBe(3);
    await adapter.selectModel("large");
    expect(adapter.status()).toEqual({ state: "needs-download", note: "large" });
    await expect(adapter.selectModel("tiny")).rejects.toThrow(/"tiny".*small, large/);
  });

  it.each([
    ["a reply", { state: "available" }, (adapter) => collect(adapter.run(ask()))],
    ["a download", undefined, (adapter) => adapter.prepare()],
    ["a load", CACHED, (adapter) => adapter.prepare()],
  ])("A10: is busy during %s", async (_, now, begin) => {
    const [, adapter] = picker(now, [never]);
    const work = begin(adapter);
    await settle();
    await expect(adapter.selectModel("large")).rejects.toThrow(/^Error \[busy\]/);
    await expect(adapter.removeModel("large")).rejects.toThrow(/^Error \[busy\]/);
    adapter.dispose();
    await work;
  });

  it("A18: a switch cancels a warm, both as it loads and as it reads", async () => {
    const [provider, adapter] = picker(CACHED);
    const loading = adapter.warm({ tools: [] });
    await settle();
    await Promise.all([adapter.selectModel("large"), loading]);
    expect(provider.transfers[0].signal.aborted).toBe(true);

    const [ready, other] = picker({ state: "available" });
    ready.warm = vi.fn(never);
    const reading = other.warm({ tools: [] });
    await settle();
    await Promise.all([other.selectModel("large"), reading]);
    expect(ready.warm.mock.calls[0][1].aborted).toBe(true);
  });

  it("offers the download again after removeModel", async () => {
    const [, adapter] = picker(CACHED);
    await adapter.removeModel("small");
    expect(adapter.status()).toEqual({ state: "needs-download" });
  });
});

it("a warm leaves the provider idle", async () => {
  const done = [];
  const provider = scripted(undefined, {
    fits: async () => done.push("fits") > 0,
    idle: () => done.push("idle"),
  });
  await adapterOn(provider).warm({ tools: [] });
  expect(done).toEqual(["fits", "idle"]);
});

it("dispose ends runs and streams, and frees each provider once", async () => {
  const started = deferred();
  const provider = scripted([() => (started.resolve(), never())], {
    dispose: vi.fn(),
    changes$: new Subject(),
  });
  const [adapter, complete] = [adapterOn(provider), vi.fn()];
  adapter.status$.subscribe({ complete });
  adapter.diagnostics$.subscribe({ complete });
  const run = collect(adapter.run(ask()));
  await started.promise;
  adapter.dispose();
  adapter.dispose();
  expect(only(await run, "finish")).toEqual([{ type: "finish", reason: "aborted" }]);
  expect(provider.prompts[0].signal.aborted).toBe(true);
  expect(provider.changes$.observed).toBe(false);
  expect(provider.dispose.mock.calls.length).toBe(1);
  expect(complete.mock.calls.length).toBe(2);
  await expect(adapter.prepare()).rejects.toThrow("disposed");
});
