import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join, relative } from "node:path";

export const GRAPH = "onnx/model_q4.onnx";
export const MIB = 2 ** 20;

const HUB_PATH =
  /^(?:\/api(?:\/resolve-cache)?\/models)?\/([^/]+\/[^/]+)\/(revision|tree|resolve|\b)\/?(\w+)\/?(.*)/;

const hashes = new WeakMap();

/** Remembered, since a real model's weights take seconds to hash. */
function sha256(bytes) {
  if (!hashes.has(bytes)) hashes.set(bytes, createHash("sha256").update(bytes).digest("hex"));
  return hashes.get(bytes);
}

/** Bytes in which every position differs from its neighbours, so that a misplaced range shows. */
export const noise = (length, seed = 1) =>
  Buffer.from(new Uint32Array(length / 4).map((_, at) => Math.imul(at + seed, 2654435761)).buffer);

/** Files with a model's names, for tests that store one and do not run it. */
export const modelFiles = (graphBytes = 4096, more = {}) => ({
  "config.json": Buffer.from("{}"),
  "tokenizer.json": Buffer.from('{"model":{}}'),
  "tokenizer_config.json": Buffer.from('{"chat_template":"."}'),
  [GRAPH]: noise(graphBytes),
  ...more,
});

export async function readFolder(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    await Promise.all(paths.map(async (path) => [relative(folder, path), await readFile(path)])),
  );
}

export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function answerFor(bytes, range) {
  if (!bytes) return { status: 404, headers: {}, body: Buffer.alloc(0) };
  const headers = { "Content-Type": "application/octet-stream", ETag: `"${sha256(bytes)}"` };
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(range ?? "") ?? [];
  if (!from) return { status: 200, headers, body: bytes, start: 0 };
  const [start, end] = [Number(from), Math.min(Number(to || Infinity), bytes.length - 1)];
  headers["Content-Range"] = `bytes ${start}-${end}/${bytes.length}`;
  return { status: 206, headers, body: bytes.subarray(start, end + 1), start };
}

/**
 * A host for `files`, as a folder at /model/ and as the hub's acme/tiny. Requests that are neither go to `other`.
 *
 * `host.fault(request)` may return changes to a file's answer: `status`, `headers`, `body`, `ignoreRange`,
 * `chunked`, or `dropAt` and `stallAt`, which are positions in the file.
 */
export async function startModelServer(files, other = (_, response) => response.writeHead(404).end()) {
  const host = { files, commit: "a".repeat(40), commits: {}, fault: () => undefined, log: [], sent: 0 };

  const others = new Map();

  function sendFile(request, response, path, bytes) {
    const entry = { method: request.method, path, range: request.headers.range };
    host.log.push(entry);
    const fault = host.fault(entry) || {};
    const normal = answerFor(bytes, fault.ignoreRange ? undefined : entry.range);
    const { status, body, start, dropAt = Infinity, stallAt = Infinity } = { ...normal, ...fault };
    const length = fault.chunked ? {} : { "Content-Length": body.length };
    const headers = Object.entries({ ...normal.headers, ...length, ...fault.headers });
    response.writeHead(status, Object.fromEntries(headers.filter(([, value]) => value !== undefined)));
    if (request.method === "HEAD") return response.end();
    const part = body.subarray(0, Math.max(Math.min(dropAt, stallAt) - (start ?? 0), 0));
    if (path === GRAPH) host.sent += part.length;
    if (part.length === body.length) return response.end(body);
    response.write(part, () => dropAt < stallAt && response.socket?.end());
  }

  const filesAt = (commit) => (commit === host.commit ? host.files : host.commits[commit]);
  const isLarge = (path) => path.startsWith("onnx/") || path.endsWith(".safetensors");

  /** Two entries a page, so that every listing is paged. */
  function sendTree(response, commit, url) {
    const entries = Object.entries(filesAt(commit)).map(([path, bytes]) => ({
      ...{ type: "file", path, size: bytes.length },
      ...(isLarge(path) && { lfs: { oid: sha256(bytes), size: bytes.length } }),
    }));
    const next = Number(url.searchParams.get("cursor")) + 2;
    url.searchParams.set("cursor", next);
    if (next < entries.length) response.setHeader("Link", `<${url}>; rel="next"`);
    response.end(JSON.stringify(entries.slice(next - 2, next)));
  }

  const cdn = await listen((request, response) => {
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Access-Control-Expose-Headers", "Content-Range, ETag");
    const [, commit, path] = /^\/(\w+)\/([^?]+)/.exec(request.url);
    sendFile(request, response, path, filesAt(commit)?.[path]);
  });

  const hub = await listen((request, response) => {
    response.setHeader("Access-Control-Allow-Origin", request.headers.origin ?? "*");
    response.setHeader("Access-Control-Expose-Headers", "X-Repo-Commit, ETag, Link, Content-Range");
    const url = new URL(request.url, hub.origin);
    const [, id, kind, commit, path] = HUB_PATH.exec(url.pathname) ?? [];
    const latest = id === "acme/tiny" ? host.commit : others.get(id);
    if (!latest) return response.writeHead(401).end();
    if (kind === "revision") return response.end(JSON.stringify({ sha: latest }));
    if (!filesAt(commit)) return response.writeHead(404).end();
    if (kind === "tree") return sendTree(response, commit, url);
    if (kind !== "resolve") return sendFile(request, response, path, filesAt(commit)[path]);
    if (isLarge(path))
      return response.writeHead(302, { Location: `${cdn.origin}/${commit}/${path}?s=1` }).end();
    response.writeHead(307, { Location: `/api/resolve-cache/models/${id}/${commit}/${path}` }).end();
  });

  const site = await listen((request, response) => {
    const path = /^\/model\/(.+)/.exec(request.url)?.[1];
    if (path) sendFile(request, response, path, host.files[path]);
    else other(request, response);
  });

  return Object.assign(host, {
    origin: site.origin,
    folder: `${site.origin}/model/`,
    hub: hub.origin,
    cdn: cdn.origin,
    /** Makes `published` the latest commit of another repository on the hub. */
    publish(id, commit, published) {
      others.set(id, commit);
      host.commits[commit] = published;
    },
    /** The paths of the safetensors and graphs that were fetched, once for each request. */
    weightRequests: () =>
      host.log.filter(({ method, path }) => method === "GET" && isLarge(path)).map(({ path }) => path),
    /** Applies `fault` to downloads of the graph, at most `times` times. */
    onGraph(fault, times = Infinity) {
      host.fault = (entry) =>
        entry.method === "GET" && entry.path === GRAPH && times-- > 0 && (fault.call?.(null, entry) ?? fault);
    },
    graphRequests: () => host.log.filter(({ method, path }) => method === "GET" && path === GRAPH),
    close: () => [site, hub, cdn].forEach((server) => server.close()),
  });
}
