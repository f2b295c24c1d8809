import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { fileOf, scratch } from "./support";

/** Runs the command on a site module with these `tasks`, which leaves a timer running. */
async function run(tasks, ...args) {
  const site = await fileOf(
    `import fs from "node:fs";
    setInterval(() => {}, 1000);
    export const open = () => ({ state: {}, tools: [], call() {} });
    const task = (id, passed = () => true, text = "Hello") => ({ id, say: [text], passed });
    export const tasks = ${tasks};`,
    "site.mjs",
  );
  const command = ["--import", "tsx", "test/cli/scripted-command.js", "eval", site, "--json"];
  return new Promise((resolve) => {
    const options = { timeout: 50_000, maxBuffer: 2 ** 26 };
    const child = execFile(
      process.execPath,
      [...command, "--model", "any", ...args],
      options,
      (_, out, err) => resolve({ status: child.exitCode, err, ...(out && JSON.parse(out)) }),
    );
  });
}

const SLOW = { timeout: 60_000 };

test("a site's timer does not keep the command alive, and a long report is whole", SLOW, async () => {
  const { status, results } = await run(`[task("x".repeat(1e6), () => false)]`, "--min", "50%");
  expect(status).toBe(1);
  expect(results[0].id).toHaveLength(1e6);
});

test("jobs run at once in processes that share the cores, and results keep their order", SLOW, async () => {
  const flag = JSON.stringify(`${await scratch()}/last-has-run`);
  const { status, results, summary } = await run(
    `[
      task("first", async () => {
        while (!fs.existsSync(${flag})) await new Promise((done) => setTimeout(done, 20));
        return true;
      }),
      task("second", () => console.log("a site's own logging")),
      task("last", () => !fs.writeFileSync(${flag}, "")),
    ]`,
    ...["--jobs", "2"],
  );
  expect(status).toBe(0);
  expect(results.map(({ id, passed }) => `${id} ${passed}`)).toEqual([
    "first true",
    "second false",
    "last true",
  ]);
  expect(summary).toMatchObject({ passed: 2, total: 3 });
  const models = results.map(({ replies }) => replies[0].split(" ").map(Number));
  expect(new Set(models.map(([pid]) => pid)).size).toBe(2);
  for (const [pid, threads] of models) {
    expect(threads).toBe(Math.max(1, Math.floor(availableParallelism() / 2)));
    await expect.poll(() => isAlive(pid)).toBe(false);
  }
});

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("a job that dies costs only the task that it held", SLOW, async () => {
  const tasks = `[task("fatal", () => process.exit(9)), task("b"), task("c")]`;
  expect(await run(tasks, "--jobs", "2")).toMatchObject({
    status: 2,
    results: [{ id: "b" }, { id: "c" }],
    unscored: [{ id: "fatal", reason: "A job ended with status 9." }],
  });
});

test("a model that no job can load ends the command with the cause", SLOW, async () => {
  const { status, err, results } = await run(`[task("a"), task("b")]`, "--jobs", "2", "--model", "missing");
  expect({ status, results }).toEqual({ status: 2, results: undefined });
  expect(err.match(/No such model\./g)).toHaveLength(1);
});
