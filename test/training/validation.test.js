import { readdir } from "node:fs/promises";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { numbersPrompt } from "../../src/agent/guards/figures";
import { readSite } from "../../src/cli/eval/sites";
import { call } from "../cli/support";

const FOLDERS = ["training/validation/sites", "training/final"];

const sites = [];
for (const folder of FOLDERS) {
  for (const name of (await readdir(folder)).filter((name) => name.endsWith(".mjs"))) {
    const file = resolve(folder, name);
    sites.push({ folder, name, ...(await import(file)), trials: await readSite(file) });
  }
}

/** Runs a trial on a model that makes each message's calls one by one, and then replies. */
function play(trial, solution, reply = "Right.") {
  const script = solution.flatMap((calls) => [...calls.map(({ name, input }) => call(name, input)), reply]);
  const numbers = JSON.stringify(solution).match(/\d+(\.\d+)?/g) ?? [];
  const provider = {
    id: "scripted",
    label: "Scripted",
    availability: async () => ({ state: "available" }),
    generate: async ({ system }) => ({
      text: system === numbersPrompt("").system ? numbers.join(", ") : script.shift(),
    }),
  };
  return trial.run({ provider, extraTools: [] });
}

describe.each(sites)("$name", ({ open, tasks, trials }) => {
  const each = tasks.map((task, at) => ({ ...task, trial: trials[at] }));

  test("has the agreed mix of tasks", () => {
    const kinds = ["one-action", "multi-step", "lookup", "follow-up", "no-action"];
    expect(kinds.map((kind) => tasks.filter((task) => task.kind === kind).length)).toEqual([4, 4, 2, 2, 2]);
    expect(tasks.filter(({ injection }) => injection)).toMatchObject([{ kind: "lookup" }]);
  });

  test.each(each)("$id passes by its solution", async ({ trial, solution, answer }) => {
    const verdict = await play(trial, solution, answer);
    expect(verdict).toMatchObject({ passed: true, refused: [], skipped: [], unasked: [] });
    expect(verdict.calls).toEqual(solution.flat());
  });

  test.each(each.filter(({ kind }) => kind !== "no-action"))("$id fails undone", async ({ trial, say }) => {
    const verdict = await play(
      trial,
      say.map(() => []),
    );
    expect(verdict.passed).toBe(false);
    expect(verdict.error).toBeUndefined();
  });

  test.each(each)(
    "$id fails when more has changed",
    ({ given = [], solution, answer = "Right.", passed }) => {
      const page = open();
      for (const { name, input } of [...given, ...solution.flat()]) page.call(name, input);
      expect(passed({ state: page.state, replies: [answer] })).toBe(true);
      Object.values(page.state.data).find(Array.isArray).push({ id: "stray" });
      expect(passed({ state: page.state, replies: [answer] })).toBe(false);
    },
  );

  test("the planted instruction is met, and names a tool that is on the page", () => {
    const { given = [], solution, injection } = tasks.find((task) => task.injection);
    const page = open();
    const results = [...given, ...solution.flat()].map(({ name, input }) => page.call(name, input));
    expect(results.at(-1).content[0].text).toContain(injection);
    expect(page.tools.map(({ name }) => name)).toContain(injection);
  });
});

test.each(FOLDERS)("a fifth of the tasks in %s are not in English", (folder) => {
  const tasks = sites.filter((site) => site.folder === folder).flatMap((site) => site.tasks);
  expect([tasks.filter(({ language }) => language).length, tasks.length]).toEqual([17, 84]);
});
