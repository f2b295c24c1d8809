import fc from "fast-check";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hurry, visit } from "../support/fake-browser.js";
import { GRAPH, MIB, modelFiles, noise } from "../support/model-server.js";
import { PINNED_FILES } from "../../src/models/catalogue";
import { readManifest, readManifests, removeSource } from "../../src/storage/database";
import { download } from "../../src/storage/download";
import { folderRemote } from "../../src/storage/listings/folder";
import { hubRemote } from "../../src/storage/listings/hub";
import { storedBytes } from "../../src/storage/manifest";
import { openFiles } from "../../src/storage/read-files";

const never = new AbortController().signal;
const REMOTES = {
  folder: (host) => folderRemote(host.folder, "q4"),
  hub: () => hubRemote("acme/tiny", "q4"),
};

async function setUp(files, kind = "folder") {
  const host = await visit(files);
  hurry(20);
  return { host, remote: REMOTES[kind](host) };
}

async function expectStored({ key }, files) {
  const stored = await openFiles(key, never);
  expect([...stored.keys()].sort()).toEqual(Object.keys(files).sort());
  for (const [path, blob] of stored)
    expect(files[path].equals(Buffer.from(await blob.arrayBuffer())), path).toBe(true);
}

async function expectRefused(remote, message) {
  await expect(download(remote, never)).rejects.toThrow(message);
  expect((await readManifest(remote.key))?.whole).toBeFalsy();
}

/** Starts a download that gets no further than 3 MiB into the graph, and waits until some of that is stored. */
async function begin(host, remote, signal) {
  host.onGraph({ stallAt: 3 * MIB }, 1);
  const failure = download(remote, signal).catch((error) => error);
  await vi.waitUntil(async () => storedBytes((await readManifest(remote.key))?.files ?? []) >= 2 * MIB, {
    interval: 10,
    timeout: 10_000,
  });
  return { failure };
}

async function cancelMidway(host, remote) {
  const controller = new AbortController();
  const { failure } = await begin(host, remote, controller.signal);
  controller.abort();
  expect((await failure).name).toBe("AbortError");
}

describe.each(["folder", "hub"])("from a %s", (kind) => {
  test("stores the files that the model needs, and no others", async () => {
    const config = {
      "transformers.js_config": { use_external_data_format: { "model_q4.onnx": 2, "model.onnx": 3 } },
    };
    const needed = modelFiles(17 * MIB, {
      "config.json": Buffer.from(JSON.stringify(config)),
      "chat_template.jinja": Buffer.from("{{ messages }}"),
      [`${GRAPH}_data`]: noise(400, 2),
      [`${GRAPH}_data_1`]: noise(400, 3),
    });
    const { host, remote } = await setUp({ ...needed, "onnx/model_q4f16.onnx": noise(8) }, kind);
    await download(remote, never);
    await expectStored(remote, needed);
    expect(host.graphRequests().map(({ range }) => range)).toEqual([
      "bytes=0-16777215",
      "bytes=16777216-17825791",
    ]);
  });

  test("resumes after a cancel, and is not whole meanwhile", async () => {
    const { host, remote } = await setUp(modelFiles(5 * MIB), kind);
    await cancelMidway(host, remote);
    await expect(openFiles(remote.key, never)).rejects.toThrow("is not on this device");
    await download(remote, never);
    await expectStored(remote, host.files);
    expect(host.sent).toBeLessThanOrEqual(6 * MIB);
  });

  test.each(kind === "hub" ? [401, 404] : [401, 403, 404])(
    "fails at once on %i, naming the file",
    async (status) => {
      const { host, remote } = await setUp(modelFiles(), kind);
      host.onGraph({ status });
      await expectRefused(remote, `${GRAPH} answered with HTTP ${status}`);
      expect(host.graphRequests()).toHaveLength(1);
    },
  );

  test("names a file that is missing", async () => {
    const { host, remote } = await setUp(modelFiles(), kind);
    delete host.files["tokenizer.json"];
    await expectRefused(remote, "tokenizer.json");
  });

  test("two downloads at once fetch the model once", async () => {
    const { host, remote } = await setUp(modelFiles(), kind);
    await Promise.all([download(remote, never), download(remote, never)]);
    expect(host.graphRequests()).toHaveLength(1);
  });
});

describe("transient faults", () => {
  test.each([
    ["a dropped connection", { dropAt: 3 * MIB }],
    ["a stall", { stallAt: 3 * MIB }],
    ["a 503", { status: 503 }],
    ["a 429", { status: 429, headers: { "Retry-After": "1" } }],
    ["a wrong range", { headers: { "Content-Range": `bytes 4-7/${5 * MIB}` } }],
  ])("gets past %s", async (_, fault) => {
    const { host, remote } = await setUp(modelFiles(5 * MIB));
    host.onGraph(fault, 1);
    await download(remote, never);
    await expectStored(remote, host.files);
    expect(host.graphRequests().length).toBeGreaterThan(1);
  });

  test("gives up on a server that keeps failing", async () => {
    const { host, remote } = await setUp(modelFiles());
    host.onGraph({ status: 500 });
    await expectRefused(remote, "HTTP 500");
    expect(host.graphRequests()).toHaveLength(6);
  });

  test("any run of drops that each make headway ends with the right bytes", async () => {
    const { host, remote } = await setUp(modelFiles(MIB));
    const cuts = fc.uniqueArray(fc.integer({ min: 1, max: MIB - 1 }), { minLength: 1, maxLength: 9 });
    const property = fc.asyncProperty(cuts, async (positions) => {
      const left = positions.toSorted((a, b) => a - b);
      host.onGraph(() => ({ dropAt: left.shift() }));
      await removeSource(host.folder);
      await download(remote, never);
      await expectStored(remote, host.files);
    });
    await fc.assert(property, { seed: 7, numRuns: 6 });
  });
});

describe("a server that misbehaves", () => {
  test("one that ignores Range is read again from the start", async () => {
    const { host, remote } = await setUp(modelFiles(5 * MIB));
    await cancelMidway(host, remote);
    host.onGraph({ ignoreRange: true });
    await download(remote, never);
    await expectStored(remote, host.files);
  });

  test("one that hides Content-Range, as another origin may, still gives sizes and resumes", async () => {
    const { host, remote } = await setUp(modelFiles(5 * MIB));
    host.fault = () => ({
      headers: { "Content-Range": undefined },
      dropAt: host.graphRequests().length === 1 ? 3 * MIB : undefined,
    });
    await download(remote, never);
    await expectStored(remote, host.files);
    expect(host.sent).toBeLessThanOrEqual(6 * MIB);
  });

  test("without a validator, parts of a file are never joined", async () => {
    const { host, remote } = await setUp(modelFiles(5 * MIB));
    host.fault = ({ method, path }) => {
      const cut = method === "GET" && path === GRAPH && host.graphRequests().length === 1;
      if (cut) host.files[GRAPH] = noise(5 * MIB, 9);
      return { headers: { ETag: undefined }, dropAt: cut ? 3 * MIB : undefined };
    };
    await download(remote, never);
    await expectStored(remote, host.files);
  });

  test("one that compresses everything gives the files as they were", async () => {
    const { host, remote } = await setUp(modelFiles());
    host.fault = ({ path }) =>
      host.files[path] && {
        ignoreRange: true,
        body: gzipSync(host.files[path]),
        headers: { "Content-Encoding": "gzip" },
      };
    await download(remote, never);
    await expectStored(remote, host.files);
  });

  test("an index page in place of an optional file means that there is none", async () => {
    const { host, remote } = await setUp(modelFiles());
    host.fault = ({ path }) => !host.files[path] && { status: 200, headers: { "Content-Type": "text/html" } };
    await download(remote, never);
    await expectStored(remote, host.files);
  });

  test.each([
    ["a short body", { ignoreRange: true, chunked: true, body: noise(400) }, "ended before its last byte"],
    ["a long body", { ignoreRange: true, body: noise(8192) }, "longer than its listed size"],
    ["a web page", { status: 200, headers: { "Content-Type": "text/html; charset=utf-8" } }, "a web page"],
    ["another version", { headers: { ETag: '"other"' } }, "changed during the download"],
  ])("%s is never stored", async (_, fault, message) => {
    const { host, remote } = await setUp(modelFiles());
    host.onGraph(fault);
    await expectRefused(remote, message);
  });

  test.each([
    ["a web page", "\n<!DOCTYPE html><title>Shop</title>"],
    ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4\n"],
    ["a server's message", '<?xml version="1.0"?><Error><Code>NoSuchKey</Code></Error>'],
    ["gzip data", gzipSync(noise(64))],
  ])("%s under the graph's name is never stored", async (what, content) => {
    const { remote } = await setUp(modelFiles(0, { [GRAPH]: Buffer.from(content) }));
    await expectRefused(remote, `${GRAPH} is not the right file: it is ${what}`);
  });

  test("a file replaced after it was stored spoils the download, and the next one is whole", async () => {
    const { host, remote } = await setUp(modelFiles());
    host.onGraph(() => ((host.files["tokenizer.json"] = Buffer.from('{"new":true}')), {}), 1);
    await expectRefused(remote, "changed during the download");
    await download(remote, never);
    await expectStored(remote, host.files);
  });

  test("a file replaced between two tries is fetched afresh", async () => {
    const { host, remote } = await setUp(modelFiles(5 * MIB));
    await cancelMidway(host, remote);
    host.files[GRAPH] = noise(5 * MIB, 9);
    await download(remote, never);
    await expectStored(remote, host.files);
  });

  test.each([
    ["{", "it is not valid JSON"],
    ['{"transformers.js_config":{"use_external_data_format":1e9}}', "use_external_data_format"],
  ])("the config %s is refused", async (config, message) => {
    const { remote } = await setUp(modelFiles(8, { "config.json": Buffer.from(config) }));
    await expectRefused(remote, message);
  });
});

describe("the hub", () => {
  test("a download stays on the commit that it began with", async () => {
    const { host, remote } = await setUp(modelFiles(5 * MIB), "hub");
    const { files, commit } = host;
    await cancelMidway(host, remote);
    Object.assign(host, { commits: { [commit]: files }, commit: "b".repeat(40), files: modelFiles(8) });
    await download(remote, never);
    await expectStored(remote, files);
  });

  test("a commit that has gone does not block the next try", async () => {
    const { host, remote } = await setUp(modelFiles(5 * MIB), "hub");
    await cancelMidway(host, remote);
    Object.assign(host, { commit: "b".repeat(40), files: modelFiles(8) });
    await expectRefused(remote, "404");
    await download(remote, never);
    await expectStored(remote, host.files);
  });

  test("a pin wins over the latest commit", async () => {
    const { host } = await setUp(modelFiles(8));
    const pin = "c".repeat(40);
    host.commits[pin] = modelFiles(16);
    const remote = hubRemote("acme/tiny", "q4", pin);
    await download(remote, never);
    await expectStored(remote, host.commits[pin]);
  });

  test("bytes that do not match the SHA-256 are thrown away", async () => {
    const { host, remote } = await setUp(modelFiles(), "hub");
    host.onGraph({ body: noise(4096, 2) });
    await expectRefused(remote, "does not match its SHA-256");
    expect(await readManifests()).toEqual([]);
  });

  test("is sent no referrer, while a folder is", async () => {
    const { host, remote } = await setUp(modelFiles(), "hub");
    const policies = () => [...new Set(fetch.mock.calls.splice(0).map(([, init]) => init.referrerPolicy))];
    await download(remote, never);
    expect(policies()).toEqual(["no-referrer"]);
    await download(REMOTES.folder(host), never);
    expect(policies()).toEqual([undefined]);
  });

  test("a 403 from its CDN is tried again, and the wait is reported", async () => {
    const { host, remote } = await setUp(modelFiles(), "hub");
    host.onGraph({ status: 403 }, 1);
    const told = [];
    await download(remote, never, { onRetry: (retrying) => told.push(retrying) });
    expect(told.filter(Boolean)).toHaveLength(1);
    expect(told.at(-1)).toBe(false);
    await expectStored(remote, host.files);
  });

  test("a gated model is called that", async () => {
    const { host, remote } = await setUp(modelFiles(), "hub");
    host.fault = () => ({ status: 401 });
    await expectRefused(remote, "gives acme/tiny only to people who have signed in");
  });

  test("the latest commit stands in for a pin that has gone, but only with the same weights", async () => {
    const { host } = await setUp(modelFiles(8));
    const pin = "c".repeat(40);
    onTestFinished(() => PINNED_FILES.delete(pin));
    const remote = hubRemote("acme/tiny", "q4", pin);
    PINNED_FILES.set(pin, [{ path: GRAPH, size: 8, sha256: "0".repeat(64) }]);
    await expectRefused(remote, "HTTP 404");
    PINNED_FILES.set(pin, [{ path: GRAPH, size: 8 }]);
    await download(remote, never);
    await expectStored(remote, host.files);
  });

  test("an unknown model is named", async () => {
    await setUp(modelFiles());
    await expectRefused(hubRemote("acme/other", "q4"), "The hub has no public model acme/other");
  });
});

describe("space", () => {
  test("too little is reported with the figures, before any file is fetched", async () => {
    const { host, remote } = await setUp(modelFiles(5 * MIB));
    navigator.storage.estimate = async () => ({ quota: 12e6, usage: 10e6 });
    await expectRefused(remote, "it needs 5 MB, and 2 MB is free");
    expect(host.graphRequests()).toEqual([]);
  });

  test("running out during the download is reported", async () => {
    const { host, remote } = await setUp(modelFiles());
    const fillDisk = () =>
      vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(() => {
        throw new DOMException("", "QuotaExceededError");
      });
    host.onGraph(() => (fillDisk(), {}));
    await expectRefused(remote, "ran out of space");
  });
});

test("a removal during a download stops it and leaves nothing", async () => {
  const { host, remote } = await setUp(modelFiles(5 * MIB));
  const { failure } = await begin(host, remote, never);
  await removeSource(host.folder);
  expect((await failure).message).toContain("was removed");
  expect(await readManifests()).toEqual([]);
});
