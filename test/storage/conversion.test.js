import { expect, test, vi } from "vitest";
import { visit } from "../support/fake-browser.js";
import { MIB, noise } from "../support/model-server.js";
import { convertStored } from "../../src/storage/conversion";
import { readManifests, removeSource, withDatabase } from "../../src/storage/database";
import { download } from "../../src/storage/download";
import { folderRemote } from "../../src/storage/listings/folder";
import { auditFiles, openFiles } from "../../src/storage/read-files";
import { downloadProgress$ } from "../../src/storage/progress";

const never = new AbortController().signal;
const WEIGHTS = "model.safetensors";

/** Copies the weights into two files, and runs `midway` between them. */
const converter = (midway = () => undefined) =>
  vi.fn(async function* (files, { onProgress }) {
    yield ["first", files.get(WEIGHTS)];
    onProgress(0.5);
    await midway();
    yield ["second", files.get(WEIGHTS)];
  });

async function storeOriginals() {
  const text = Buffer.from("{}");
  const host = await visit({
    ...{ "config.json": text, "tokenizer.json": text, "tokenizer_config.json": text },
    [WEIGHTS]: noise(3 * MIB),
  });
  const remote = folderRemote(host.folder, "q4");
  await download(remote, never);
  const convert = (midway, signal = never) => convertStored(host.folder, converter(midway), signal);

  /** Prepares the model as the worker does, and checks that this leaves it whole and nothing else. */
  async function finish() {
    await download(remote, never);
    await convert();
    const files = await auditFiles([host.folder, "q8"], never);
    expect([...files.keys()]).toEqual(["first", "second"]);
    expect(host.files[WEIGHTS].equals(Buffer.from(await files.get("second").arrayBuffer()))).toBe(true);
    expect(await variantsOfChunks()).toEqual(["q8"]);
  }
  return { host, remote, convert, finish };
}

const variantsOfChunks = async () => [
  ...new Set((await withDatabase((database) => database.getAllKeys("chunks"))).map(([, variant]) => variant)),
];

test("a cancel keeps the originals and no part of the result", async () => {
  const { host, convert, finish } = await storeOriginals();
  const controller = new AbortController();
  await expect(convert(() => controller.abort(), controller.signal)).rejects.toThrow("aborted");
  expect(await readManifests()).toMatchObject([{ variant: "originals", whole: true }]);
  expect(await variantsOfChunks()).toEqual(["originals"]);
  host.log.length = 0;
  await finish();
  expect(host.log).toEqual([]);
});

test("half a conversion is never opened, and after a crash the next one starts from the originals", async () => {
  const { host, convert, finish } = await storeOriginals();
  await new Promise((reached) => void convert(() => new Promise(() => reached())));
  await expect(openFiles([host.folder, "q8"], never)).rejects.toThrow("is not on this device");
  // The browser frees a dead tab's locks.
  navigator.locks = { request: (_, __, work) => work() };
  host.log.length = 0;
  await finish();
  expect(host.log).toEqual([]);
});

test("a full disk is reported, and costs no second download", async () => {
  const { host, convert, finish } = await storeOriginals();
  const fillDisk = () =>
    vi.spyOn(IDBObjectStore.prototype, "put").mockThrow(new DOMException("", "QuotaExceededError"));
  await expect(convert(fillDisk)).rejects.toThrow("ran out of space");
  vi.restoreAllMocks();
  host.log.length = 0;
  await finish();
  expect(host.log).toEqual([]);
});

test("two tabs convert once, and both see the progress", async () => {
  const { host, remote } = await storeOriginals();
  const [seen, stages] = [[], new Set()];
  const watching = downloadProgress$([remote]).subscribe(
    ({ progress, converting }) => seen.push(progress) && stages.add(converting),
  );
  await vi.waitUntil(() => seen.length > 0);
  const convert = converter(() => vi.waitUntil(() => seen.at(-1) > seen[0], 5000));
  await Promise.all([1, 2].map(() => convertStored(host.folder, convert, never)));
  watching.unsubscribe();
  expect(convert).toHaveBeenCalledOnce();
  expect([...stages].slice(0, 2)).toEqual([false, true]);
  expect(seen[0]).toBeCloseTo(1 / 1.2);
  expect(seen.find((progress) => progress > seen[0])).toBeCloseTo(1.1 / 1.2);
});

test("a removal during a conversion stops it and leaves nothing", async () => {
  const { host, convert } = await storeOriginals();
  await expect(convert(() => removeSource(host.folder))).rejects.toThrow("was removed");
  expect(await readManifests()).toEqual([]);
  expect(await variantsOfChunks()).toEqual([]);
});

test.each([
  ["sound originals are not fetched again", false, 1],
  ["a damaged original is fetched again", true, 2],
])("after a conversion fails, %s", async (_, damaged, requests) => {
  const { host, convert, finish } = await storeOriginals();
  const key = [host.folder, "originals", WEIGHTS, 0];
  const { size } = await withDatabase((database) => database.get("chunks", key));
  if (damaged)
    await withDatabase((database) => database.put("chunks", new Blob([new Uint8Array(size)]), key));
  const failing = convert(() => Promise.reject(new RangeError("No memory")));
  await expect(failing).rejects.toThrow(damaged ? "damaged files" : "No memory");
  await finish();
  expect(host.weightRequests()).toHaveLength(requests);
});

test("originals that came cut from a folder are fetched again, though the server describes them as before", async () => {
  const { host, convert, finish } = await storeOriginals();
  await expect(convert(() => Promise.reject(new Error("It is cut short.")))).rejects.toThrow("cut short");
  await finish();
  expect(host.weightRequests()).toHaveLength(2);
});

test("a converted model that is damaged is made again from a new download", async () => {
  const { host, finish } = await storeOriginals();
  await finish();
  await withDatabase((database) => database.delete("chunks", [host.folder, "q8", "first", 0]));
  await expect(openFiles([host.folder, "q8"], never)).rejects.toThrow("damaged files (first)");
  await finish();
  expect(host.weightRequests()).toHaveLength(2);
});
