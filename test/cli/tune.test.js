import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runCommand } from "../../src/cli/run";
import { schedule } from "../../src/cli/tune/schedule";
import { playAll, readSites, moduleSite, scriptedSite } from "../../src/cli/tune/replay-sites";
import { spelled, vocabulary } from "../support/granite-vocabulary";

const FERRY = `=== ferry
instructions: Open a sailing to hold seats.
read find: Search sailings.
  port: string Where to
page write hold: Hold seats.
  ref: string
  count?: {"type":"integer","minimum":1}
---
today: 2029-03-14
U: two seats to Skerra
X: find {"port":7}
C: find {"port":"Skerra"}
R: [{"ref":"s_81k"}]
+ hold
C: hold {"ref":"s_81k","count":2}
R: Held.
A: I held 2 seats.
---
P: The timetable is open.
U: hello
A: Hello!
`;
const SHOP = "demo/tuning/site.ts";

function saved(text) {
  const file = join(mkdtempSync(join(tmpdir(), "chats-")), "chats.txt");
  writeFileSync(file, text);
  return file;
}

async function tune(text, ...args) {
  const lines = [];
  const status = await runCommand(["tune", saved(text), ...args], {
    print: (line) => lines.push(line),
    tell: (line) => lines.push(line),
  });
  return { status, output: lines.join("\n").replaceAll(/\S*chats\.txt/g, "") };
}

/** The text of each example, and the parts of it that are taught. */
async function rendered(text, replaySite) {
  const [site] = await readSites([saved(text)], expect.unreachable);
  const played = await playAll(site.chats, replaySite ?? scriptedSite(site), expect.unreachable);
  const { prefix, chats } = schedule([played], 1, vocabulary).find((group) =>
    spelled([...group.prefix, ...group.chats[0].tokens]).includes("<tools>"),
  );
  return chats
    .map(({ tokens, weights }) => ({
      text: spelled([...prefix, ...tokens]),
      taught: spelled(tokens.filter((_, at) => weights[at] > 0)),
    }))
    .sort((a, b) => b.text.length - a.text.length);
}

describe("chats for tuning", () => {
  it("teach the assistant's right moves alone, in the prompt that the engine writes", async () => {
    const [booking, greeting] = await rendered(FERRY);
    expect(booking.taught).toBe(
      '<tool_call>\n{"name": "find", "arguments": {"port": "Skerra"}}\n</tool_call><|end_of_text|>' +
        '<tool_call>\n{"name": "hold", "arguments": {"ref": "s_81k", "count": 2}}\n</tool_call><|end_of_text|>' +
        "I held 2 seats.<|end_of_text|>",
    );
    expect(booking.text).toMatch(
      /Open a sailing.*Today is Wednesday 2029-03-14.*\[invalid_input\].*s_81k.*<tools>\nhold:/s,
    );
    expect(greeting.text).toContain("The timetable is open.\n\nhello");
  });

  it("teach only what follows a wrong call that reaches the site", async () => {
    const mistaken = FERRY.replace('X: find {"port":7}', 'X: find {"port":"seats"}\nE: No such port.');
    const [[right], [wrong]] = [await rendered(FERRY), await rendered(mistaken)];
    expect(wrong.text).toMatch(/"port": "seats".*No such port.*"port": "Skerra"/s);
    expect(wrong.taught).toBe(right.taught);
  });

  it("take their results and page notes from a site's module", async () => {
    const chat =
      'V: open_product {"product":"globe"}\nU: add it\nC: add_to_cart {"product":"globe"}\nA: Added.';
    const [{ text }] = await rendered(chat, await moduleSite(SHOP));
    expect(text).toMatch(/looking at the Globe lamp.*add it.*<tool_response>\nAdded 1/s);
  });

  it.each([
    ["CRLF and a byte-order mark", `\ufeff${FERRY.replaceAll("\n", "\r\n")}`],
    ["blank lines, comments and stray spaces", FERRY.replaceAll("\n", " \n\n# note\n\t")],
    [
      "lower-case labels with no space",
      FERRY.replace(/^([UCRA]): /gm, (_, label) => `${label.toLowerCase()}:`),
    ],
  ])("read the same with %s", async (_, text) => {
    expect(await rendered(text)).toEqual(await rendered(FERRY));
  });
});

describe("local-agent tune", () => {
  it("checks chats with no Python", async () => {
    expect(await tune(FERRY, "--check")).toEqual({ status: 0, output: "2 good chats, with 5 steps." });
  });

  it.each([
    ['C: find {"port":"Skerra"}', "C: find {port: 1}", /^:12: A call's arguments must be JSON/],
    ['C: find {"port":"Skerra"}', "C: search", /^:12: .*no tool named "search"/],
    ['"count":2', '"count":0', /^:15: .*invalid_input.*count/],
    ['"ref":"s_81k","count"', '"ref":"s_99z","count"', /^:15: .*Nobody gave this "ref"/],
    ['{"port":7}', '{"port":"Skerra"}', /^:11: This call would run/],
    ['X: find {"port":7}\n', 'X: find {"port":7}\n'.repeat(2), /^:13: This tool is withheld/],
    ["R: Held.\n", "", /^:16: Each C line needs an R or E/],
    ["+ hold", "+ book", /^:14: The site has no tool named book/],
    ["port: string", "port: text", /^:4: "text" is not a type/],
    ['"type":"integer"', '"type":"int"', /^:7: "int" is not a JSON Schema type/],
    ["2029-03-14", "2029-02-30", /^:9: A date must be a real one/],
    ["A: Hello!", "Hello!", /^:21: A chat's line must start with/],
    ["A: Hello!", "", /^:20: The chat ends with no answer/],
  ])("names the line and the cause where %j is %j, before any training", async (right, wrong, problem) => {
    const result = await tune(FERRY.replace(right, wrong), "--out", "never", "--python", "none");
    expect(result).toEqual({ status: 2, output: expect.stringMatching(problem) });
  });

  it("says that chats with no tools need --site", async () => {
    expect((await tune("U: hi\nA: Hello.", "--check")).output).toMatch(/^:1: .*--site/);
  });

  it("refuses a reply that follows a call which the site refused", async () => {
    const chat = 'U: remove the globe\nC: remove_from_cart {"product":"globe"}\nA: Removed.';
    expect((await tune(chat, "--check", "--site", SHOP)).output).toMatch(/^:2: The site refused this/);
  });
});
