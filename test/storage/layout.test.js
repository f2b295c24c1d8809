import { createHash } from "node:crypto";
import { expect, test, vi } from "vitest";
import { visit } from "../support/fake-browser.js";
import { openDB } from "idb";
import { readManifest, removeSource, withDatabase } from "../../src/storage/database";
import { checkStore, prefixStore } from "../../src/storage/openings";
import { auditFiles, openFiles } from "../../src/storage/read-files";

const never = new AbortController().signal;
const KEY = ["acme/tiny", "q4"];

/** Version 1 as docs/architecture.md describes it, written without the store's code. Every release must open this. */
async function storeVersion1(...keys) {
  await visit({});
  const database = await openDB("webmcp-agents-local-agent", 1, {
    upgrade(created) {
      created.createObjectStore("manifests", { keyPath: ["source", "variant"] });
      created.createObjectStore("chunks");
      created.createObjectStore("openings");
    },
  });
  const digest = createHash("sha256").update("0123456789abc").digest("hex");
  for (const [source, variant] of keys) {
    const files = [{ path: "graph", size: 13, stored: 13, digest }];
    await database.put("manifests", { source, variant, files, whole: true });
    for (const [offset, text] of Object.entries({ 0: "01", 2: "23456789ab", 12: "c" })) {
      await database.put("chunks", new Blob([text]), [source, variant, "graph", Number(offset)]);
    }
    await database.put("openings", new Blob(["opening"]), [source, variant]);
  }
  database.close();
}

const sources = (store) =>
  withDatabase(async (database) => [
    ...new Set((await database.getAllKeys(store)).map(([source]) => source)),
  ]);
const prefixes = async () => Promise.all((await prefixStore(KEY).read()).map(({ file }) => file.text()));
const allSources = () => Promise.all(["manifests", "chunks", "openings"].map(sources));

test("a model stored in version 1 opens", async () => {
  await storeVersion1(KEY);
  expect(await (await auditFiles(KEY, never)).get("graph").text()).toBe("0123456789abc");
  expect(await prefixes()).toEqual(["opening"]);
});

test("the latest prefixes are kept, apart from the self-check", async () => {
  await storeVersion1(KEY);
  await checkStore(KEY).write(new Blob(["checked"]));
  await prefixStore(KEY).add(new Blob(["0"]), []);
  expect(await prefixes()).toEqual(["0", "opening"]);
  for (let page = 1; page <= 10; page++) await prefixStore(KEY).add(new Blob([String(page)]), []);
  expect((await prefixes()).join()).toBe("10,9,8,7,6,5,4,3");
  const [, nine] = await prefixStore(KEY).read();
  await prefixStore(KEY).add(new Blob(["another tab's"]), []);
  await prefixStore(KEY).add(new Blob(["new"]), [nine.id]);
  expect((await prefixes()).join()).toBe("new,another tab's,10,8,7,6,5,4");
  await prefixStore(KEY).clear();
  expect([await prefixes(), await (await checkStore(KEY).read()).text()]).toEqual([[], "checked"]);
});

test("a lost chunk leaves the file to be downloaded again", async () => {
  await storeVersion1(KEY);
  await withDatabase((database) => database.delete("chunks", [...KEY, "graph", 2]));
  await expect(openFiles(KEY, never)).rejects.toThrow("damaged files (graph)");
  expect(await readManifest(KEY)).toMatchObject({ whole: false, files: [{ stored: 0 }] });
  expect(await sources("chunks")).toEqual([]);
});

test("an audit finds bytes that changed in place", async () => {
  await storeVersion1(KEY);
  await withDatabase((database) => database.put("chunks", new Blob(["x"]), [...KEY, "graph", 12]));
  await expect(auditFiles(KEY, never)).rejects.toThrow("damaged files (graph)");
});

test("an audit gives up a file that is gone, but not one that it had no memory to read", async () => {
  await storeVersion1(KEY);
  const read = vi.spyOn(Blob.prototype, "arrayBuffer");
  read.mockRejectedValueOnce(new DOMException("Busy.", "NotReadableError"));
  await auditFiles(KEY, never);
  read.mockRejectedValue(new RangeError("Array buffer allocation failed"));
  await expect(auditFiles(KEY, never)).rejects.toThrow("allocation");
  expect(await readManifest(KEY)).toMatchObject({ whole: true });
  read.mockRejectedValue(new DOMException("Gone.", "NotFoundError"));
  await expect(auditFiles(KEY, never)).rejects.toThrow("damaged files (graph)");
});

test("removal takes every variant of one model, and the runtime with the last", async () => {
  await storeVersion1(KEY, ["acme/tiny", "q4f16"], ["acme/tiny-2", "q4"], ["runtime", "00"]);
  await removeSource("acme/tiny");
  expect(await allSources()).toEqual(Array(3).fill(["acme/tiny-2", "runtime"]));
  await removeSource("acme/tiny-2");
  await prefixStore(KEY).add(new Blob(["late"]), []);
  await checkStore(KEY).write(new Blob(["late"]), []);
  expect(await allSources()).toEqual([[], [], []]);
});
