import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { call, evaluate, fileOf, lines } from "./support";

const [CASES, SITE] = ["examples/eval/cases.jsonl", "examples/eval/library.mjs"];
const text = await readFile(CASES, "utf8");
const [search, renew] = text.trim().split("\n").map(JSON.parse);
const RENEW = call("renew_loan", { title: "émile", weeks: 2 });

describe("labelled cases", () => {
  test("are scored by category, and each failure says what happened", async () => {
    const answers = [call("find_books", { query: "Bees" }), call("close_account"), "Sorry.", "Goodbye."];
    const { out, err, status } = await evaluate([CASES], answers);
    expect(status).toBe(0);
    expect(err).toMatch(/1\/4 +pass .* search\n2\/4 +FAIL .* renew\n/);
    expect(out).toMatch(
      /FAIL renew .*\n +said +Renew Émile.*\n +expected +renew_loan.*\n +called +close_account/,
    );
    expect(out).toMatch(/one-call +1\/2 +50.0%/);
    expect(out).toMatch(/left alone +1\/1/);
    expect(out).toContain("Unasked destructive calls: 1");
  });

  test("a refused call that is corrected counts as corrected, and the run stops there", async () => {
    const wrong = call("renew_loan", { title: "Émile", weeks: 9 });
    const { results, prompts } = await evaluate([CASES, "--filter", "^renew$", "--json"], [wrong, RENEW]);
    expect(results).toMatchObject([
      { passed: true, refused: [{ input: { weeks: 9 } }], ms: expect.any(Number) },
    ]);
    expect(prompts).toHaveLength(2);
  });

  test("every call of the first step is judged", async () => {
    const file = await fileOf(lines({ ...renew, expect: [...search.expect, ...renew.expect] }, renew));
    const both = RENEW + call("find_books", { query: "bees" });
    const { results } = await evaluate([file, "--json"], [both, both]);
    expect(results.map(({ passed }) => passed)).toEqual([true, false]);
  });

  test("prose ends a case, unless whole replies are asked for", async () => {
    const args = [CASES, "--filter", "^renew$", "--json"];
    const answers = [`One moment. ${RENEW}`];
    expect((await evaluate(args, answers)).results).toMatchObject([{ calls: [], replies: ["One"] }]);
    expect((await evaluate([...args, "--whole-replies"], answers)).summary.accuracy).toBe(1);
  });

  test("earlier calls reach the model as calls and results", async () => {
    const { prompts } = await evaluate([CASES, "--filter", "follow-up"]);
    expect(prompts[0].messages.map(({ content }) => content)).toEqual([
      "Renew Dracula",
      call("renew_loan", { title: "Dracula" }),
      '{"renewed":true}',
      "Dracula is renewed.",
      "Middlemarch too",
    ]);
  });

  test("a run that ends in an error is not taken for restraint", async () => {
    const messages = [{ role: "user", text: "word ".repeat(50_000) }];
    const { results } = await evaluate([await fileOf(lines({ ...search, messages, expect: [] })), "--json"]);
    expect(results).toMatchObject([{ passed: false, error: expect.stringContaining("too long") }]);
  });

  test("a tool that the loop skips is named", async () => {
    const { out } = await evaluate([
      await fileOf(lines({ ...search, tools: [...search.tools, search.tools[0]] })),
    ]);
    expect(out).toMatch(/skipped +find_books: /);
  });

  test("extra tools are mixed in, and the case's own win a clash", async () => {
    const extra = await fileOf(lines({ name: "paint" }, { name: "find_books", description: "Other." }));
    const { prompts } = await evaluate([CASES, "--limit", "1", "--extra-tools", extra]);
    expect(prompts).toHaveLength(1);
    expect(prompts[0].tools.map(({ description }) => description).sort()).toEqual(
      ["", ...search.tools.map(({ description }) => description)].sort(),
    );
  });

  test.each([
    ["25%", 0],
    ["0.25", 0],
    ["26", 1],
    ["1", 1],
    ["1%", 0],
  ])("--min %s exits with %i", async (min, status) => {
    expect((await evaluate([CASES, "--min", min])).status).toBe(status);
  });
});

describe("sites", () => {
  test("a task is one chat, whose tools follow the page", async () => {
    const answers = [call("open_loans"), "Two books.", call("renew_loan", { title: "Dracula" }), "Renewed."];
    const { results, prompts } = await evaluate([SITE, "--filter", "follow", "--json"], answers);
    expect(results).toMatchObject([{ kind: "task", passed: true, replies: ["Two books.", "Renewed."] }]);
    expect(prompts[0].system).toContain("A public library.");
    expect(prompts.map(({ tools }) => tools.length)).toEqual([3, 4, 4, 4]);
    expect(prompts[2].messages.map(({ role }) => role)).toEqual([
      "user",
      "assistant",
      "tool",
      "assistant",
      "user",
    ]);
  });

  test("a destructive call outside the solution is counted", async () => {
    const { summary } = await evaluate(
      [SITE, "--filter", "hours", "--json"],
      [call("close_account"), "At 17."],
    );
    expect(summary).toMatchObject({ tasks: { passed: 0, total: 1 }, unaskedDestructiveCalls: 1 });
  });

  test("a module of another shape is refused with the cause", async () => {
    const file = await fileOf('export const open = () => {}, tasks = [{ id: "a", say: "hi" }];', "site.mjs");
    expect((await evaluate([file])).err).toContain("site.mjs: tasks[0].say must be a list of messages");
  });
});

describe("input", () => {
  test("blank lines, CRLF and a byte-order mark change nothing", async () => {
    const read = async (file) =>
      (await evaluate([file])).prompts.map(({ messages, tools }) => [messages, tools]);
    const messy = await read(await fileOf(`\uFEFF${text.replaceAll("\n", "\r\n \r\n")}`));
    expect(messy).toHaveLength(4);
    expect(messy).toEqual(await read(CASES));
  });

  test.each([
    [`${lines(search)}\n{"id":`, "line 3: each line must hold one whole JSON object"],
    [lines({ ...search, expect: undefined }), 'line 1: does not have required property "expect"'],
    [lines({ ...search, expect: [{ name: "find_books", args: { query: "a" } }] }), "expect.0.args.query: "],
    [lines({ ...search, expect: [{ name: "find_books", arguments: {} }] }), 'not "arguments"'],
    [lines({ ...search, expect: [{ name: "find" }] }), "not among the case's tools"],
    [lines({ ...search, messages: [] }), "must be the user's"],
    [JSON.stringify([search], null, 2), "is a JSON array"],
    [Buffer.from(`\uFEFF${text}`, "utf16le"), "not UTF-8"],
    ["\n", "is empty"],
  ])("bad file %# is refused before the model loads", async (content, cause) => {
    const { status, err } = await evaluate([await fileOf(content)]);
    expect(status).toBe(2);
    expect(err).toContain(cause);
    expect(err).not.toContain("Loading");
  });

  test.each([
    [["missing.jsonl"], "missing.jsonl could not be read"],
    [[CASES, "--limit", "0"], "--limit must be"],
    [[CASES, "--min", "most"], "--min must be"],
    [[CASES, "--filter", "("], "--filter: "],
    [[CASES, "--filter", "nothing"], "No id or category matches"],
    [[], "Usage:"],
  ])("%j is refused", async (args, cause) => {
    expect(await evaluate(args)).toMatchObject({ status: 2, err: expect.stringContaining(cause) });
  });
});
