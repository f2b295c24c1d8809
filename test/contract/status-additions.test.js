import { lastValueFrom, Subject } from "rxjs";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { createLocalAdapter } from "../../src/index";
import { adapterOn, ask, CACHED, collect, downloadable, scripted, settle, textOf, watch } from "./support";

const NO_GPU = { state: "unavailable", reason: "No GPU." };
const server = (more) => scripted(["From afar."], { id: "server", label: "Acme", onDevice: false, ...more });

beforeEach(() => vi.stubGlobal("window", {}));
afterEach(() => vi.unstubAllGlobals());

describe("when nothing can run", () => {
  it("A5: an HTTP page keeps the first reason, and gives each provider's with its code", async () => {
    vi.stubGlobal("Worker", class {});
    vi.stubGlobal("isSecureContext", false);
    const [status] = await watch(createLocalAdapter());
    expect(status.reason).toBe("Chrome's built-in model isn't available in this browser.");
    expect(JSON.parse(JSON.stringify(status)).reasons).toMatchObject([
      { provider: "prompt-api", code: "built-in.missing" },
      { provider: "transformers", code: "device.insecure", reason: expect.stringContaining("HTTPS") },
    ]);
  });

  it.each([
    ["nothing else", [], "unavailable"],
    ["a server", [server()], "ready"],
  ])(
    "the picker leads from a model that is too large to one that fits, beside %s",
    async (_, rest, state) => {
      const local = downloadable(NO_GPU, undefined, {
        models: () => [{ id: "large" }, { id: "small" }],
        selectModel: () => void (local.now = { state: "needs-download", bytes: 5 }),
      });
      const adapter = adapterOn([scripted([], { now: NO_GPU }), local, ...rest]);
      await watch(adapter);
      expect(adapter.status().state).toEqual(state);
      expect(adapter.models().length).toBe(2);
      await adapter.selectModel("small");
      expect(adapter.status()).toEqual({ state: "needs-download", bytes: 5 });
    },
  );
});

describe("the provider in use", () => {
  it("is named beside a plain provider's status, which still equals the widget's", async () => {
    const [status] = await watch(adapterOn(scripted()));
    expect(status).toStrictEqual({ state: "ready" });
    expect(status.provider).toEqual({ id: "scripted", label: "Scripted" });
  });

  it("is not a server while a model before it needs only its download", async () => {
    const remote = server();
    const adapter = adapterOn([downloadable(), remote]);
    await watch(adapter);
    await collect(adapter.run(ask()));
    expect(adapter.status().state).toBe("needs-download");
    expect(adapter.label).toBe("On-device");
    expect(remote.prompts).toEqual([]);
  });

  it("is a server once the local one breaks, and neither status nor label then says on-device", async () => {
    const fail = () => Promise.reject(new Error((local.broken = "No GPU.")));
    const local = scripted([fail], { onDevice: true });
    const adapter = adapterOn([local, server()]);
    const seen = await watch(adapter);
    expect(textOf(await collect(adapter.run(ask())))).toBe("From afar.");
    expect(seen).toEqual([
      { state: "ready", provider: { id: "scripted", label: "Scripted", onDevice: true } },
      { state: "ready", provider: { id: "server", label: "Acme", onDevice: false } },
    ]);
    expect(adapter.label).toBe("Acme");
    expect(adapter.labelParts).toBe(undefined);
  });
});

it("progress keeps its last stage, with a note, and a new stage shows though nothing moved", async () => {
  const provider = downloadable();
  const adapter = adapterOn(provider);
  const seen = await watch(adapter);
  const preparing = adapter.prepare();
  const [{ report, resolve }] = provider.transfers;
  report(0.4, "fetching");
  report(0.4, "retrying");
  report(0.5, "sleeping");
  resolve();
  await preparing;
  expect(seen.slice(2, 5).map(({ progress, stage }) => [progress, stage])).toEqual([
    [0.4, "fetching"],
    [0.4, "retrying"],
    [0.5, "retrying"],
  ]);
  expect(seen[3].note).toContain("Trying again");
});

it("a model whose last load was interrupted is not warmed, but answers a message", async () => {
  const provider = scripted(undefined, { now: { ...CACHED, interrupted: true }, load: vi.fn() });
  const adapter = adapterOn(provider);
  await adapter.warm({ tools: [] });
  expect(provider.load).not.toHaveBeenCalled();
  expect(adapter.status()).toMatchObject({ state: "ready", interrupted: true });
  expect(textOf(await collect(adapter.run(ask())))).toBe("Hello.");
  expect(adapter.status().interrupted).toBeUndefined();
});

it("subscribers hear of a change in the models alone", async () => {
  let cached = false;
  const provider = scripted([], { changes$: new Subject(), models: () => [{ id: "other", cached }] });
  const seen = await watch(adapterOn(provider));
  cached = true;
  provider.changes$.next();
  await settle();
  expect(seen).toEqual([{ state: "ready" }, { state: "ready" }]);
});

describe("wording", () => {
  it("falls back to English where a function gives something other than text", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => undefined);
    const adapter = adapterOn(scripted([], { now: { state: "downloading" } }), {
      wording: () => ({ "status.continue": 5 }),
    });
    await vi.waitUntil(() => adapter.status().state === "needs-download");
    expect(adapter.status().note).toMatch(/download/i);
    logged.mockRestore();
  });

  const wording = {
    "status.load-failed": "No se cargó: {cause}",
    "status.not-ready": "Aún no.",
    "status.busy": "Ocupado.",
    "brief.site": "De este sitio.",
  };

  it("reaches the status, a rejection and a model's brief", async () => {
    const choice = { id: "a", brief: "From this site.", sentence: { code: "brief.site" } };
    const provider = downloadable(undefined, undefined, { models: () => [choice], selectModel() {} });
    const adapter = adapterOn(provider, { wording: () => wording });
    await watch(adapter);
    const preparing = adapter.prepare();
    await expect(adapter.selectModel("a")).rejects.toThrow("Error [busy]: Ocupado.");
    provider.transfers[0].reject(new Error("404"));
    await expect(preparing).rejects.toThrow("No se cargó: 404");
    expect(adapter.status().error).toBe("No se cargó: 404");
    expect(adapter.models()[0].brief).toBe("De este sitio.");
    expect(adapter.status().sentence).toEqual({ code: "status.load-failed", values: { cause: "404" } });
  });

  it("of one run wins over the adapter's", async () => {
    const adapter = adapterOn(downloadable(), { wording });
    const errorWith = async (overrides) => (await lastValueFrom(adapter.run$(ask(), overrides))).error;
    expect(await errorWith({ wording: undefined })).toBe("Aún no.");
    expect(await errorWith({ wording: { "status.not-ready": "Pas encore." } })).toBe("Pas encore.");
  });
});
