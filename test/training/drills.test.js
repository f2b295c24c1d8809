import { expect, test } from "vitest";
import { drills } from "../../training/drills/index";

const text = drills(7, 200);
const sites = text.split(/^=== /m).slice(1);
const chats = sites.flatMap((site) => site.trim().split("\n---\n").slice(1));
const calls = (chat) =>
  [...chat.matchAll(/^C: (\S+) (.*)$/gm)].map(([, tool, input]) => ({ tool, input: JSON.parse(input) }));

test("a seed fixes the text", () => {
  expect(drills(7, 200)).toBe(text);
  expect(drills(8, 200)).not.toBe(text);
});

test("each site has a few tools, and calls only those", () => {
  expect(sites).toHaveLength(200);
  for (const site of sites) {
    const tools = [...site.matchAll(/^(?:read|write|risky) (\S+):/gm)].map((match) => match[1]);
    expect(new Set(tools).size).toBe(tools.length);
    expect(tools.length).toBeLessThanOrEqual(5);
    expect(tools).toEqual(expect.arrayContaining(calls(site).map(({ tool }) => tool)));
  }
  expect(text).not.toMatch(/\{\w+\}|undefined|NaN/);
});

test("the id acted on is in the list shown", () => {
  for (const chat of chats.filter((chat) => !chat.startsWith("today:"))) {
    const words = /^R: (.*)$/m.exec(chat)[1].split(/\\n|[^\w-]/);
    for (const { input } of calls(chat).slice(1)) expect(words).toContain(String(Object.values(input)[0]));
  }
});

test("the record called cheapest has the lowest price", () => {
  const amount = (price) => Number(String(price).replace(/\D/g, ""));
  let checked = 0;
  for (const chat of chats) {
    const rows = JSON.parse(/^R: (\[.*)$/m.exec(chat)?.[1] ?? "[]");
    const name = /^A: (.*) is the cheapest/m.exec(chat)?.[1];
    const key = ["price", "cost", "fare", "fee", "rent"].find((key) => typeof rows[0]?.[key] === "string");
    if (!name || !key || rows.some((row) => typeof row[key] !== "string")) continue;
    expect(Object.values(rows.toSorted((a, b) => amount(a[key]) - amount(b[key]))[0])).toContain(name);
    checked++;
  }
  expect(checked).toBeGreaterThan(0);
});

test("no date is past, and one without a year is the next of its name", () => {
  for (const chat of chats.filter((chat) => chat.startsWith("today:"))) {
    const today = Date.parse(chat.slice(7, 17));
    for (const [, words, input] of chat.matchAll(/^U: (.*)\nC: (.*)$/gm)) {
      for (const [date, year] of input.matchAll(/(\d{4})-\d\d-\d\d/g)) {
        const days = (Date.parse(date) - today) / 86_400_000;
        expect(days).toBeGreaterThanOrEqual(0);
        if (/\d{4}/.test(words)) expect(words).toContain(year);
        else expect(days).toBeLessThan(365);
      }
    }
  }
});
