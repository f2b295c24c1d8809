import { describe, expect, it } from "vitest";
import { optionsOf } from "../../../src/engine/guide/options";
import { writeCalls } from "../../../src/engine/guide/values/calls";
import { KEYWORDS } from "../../../src/engine/guide/values/notation";
import { Pen } from "../../../src/engine/guide/values/pen";
import { leaningReply } from "../../support/scripted-model";
import { called, evidenceFor, text, tool, user } from "./garden";

const [number, flag, date] = [{ type: "number" }, { type: "boolean" }, { ...text, format: "date" }];
const time = { ...text, description: "As HH:MM" };
const SCRIPT = { notation: KEYWORDS, first: "go", between: "\ngo", end: "\n\nRequest" };
const sow = (required, optional) => tool("sow_seeds", "Sow some.", required, { optional });

/** What is called, or asked for, when the model leans toward writing `wanted`. */
async function written(request, target, wanted, { strength, before = [] } = {}) {
  const evidence = evidenceFor([...before, user(request)], { tools: [target] });
  const brief = {
    ...evidence,
    option: optionsOf(evidence)[0],
    trusted: false,
    support: async () => 0,
  };
  const pen = new Pen(leaningReply("Go.\n", `go${wanted}\n\nRequest`, strength), ["Go.\n"], KEYWORDS.pad);
  const { calls, missing } = await writeCalls(pen, brief, SCRIPT);
  return missing ? `ask ${missing.name}` : calls.map((call) => call.arguments);
}

describe("whatever the model would write", () => {
  it.each([
    ["a date", "on 9 May 2031", { on: date }, { on: "2031-05-09" }],
    [
      "a country's code",
      "seeds from Japan",
      { country: { ...text, pattern: "^[A-Z]{2}$" } },
      { country: "JP" },
    ],
    ["a short choice", "turn the mister on", { state: { enum: ["off", "on"] } }, { state: "on" }],
    ["nothing for a constant", "go", { kind: { const: "seed" } }, { kind: "seed" }],
    ["a time", "at quarter past seven", { at: time }, { at: "07:15" }],
    ["an address", "tell ann@example.org", { email: text }, { email: "ann@example.org" }],
    [
      "a choice that is spelled out",
      "basil, not mint",
      { herb: { enum: ["mint", "basil"] } },
      { herb: "basil" },
    ],
    [
      "a code that is said by name",
      "labels in Italian",
      { labels: { enum: ["en", "it"] } },
      { labels: "it" },
    ],
  ])("takes %s from the request", async (_, request, members, values) => {
    expect(await written(request, sow(members), '(x=" y")')).toEqual([values]);
  });

  it("leaves out optional values that nobody gave", async () => {
    const target = sow({ rows: number }, { depth: number, covered: flag, label: text });
    const wanted = '(rows=3, depth=5, covered=true, label=" Best")';
    expect(await written("sow 3 rows", target, wanted)).toEqual([{ rows: 3 }]);
  });

  it.each([" My Lovely Plot", " seeds", " please sow the seeds", " to plant"])(
    "asks rather than use the name %j",
    async (name) => {
      expect(
        await written("please sow the seeds", sow({ name: text }), `(name="${name}")`, { strength: 40 }),
      ).toBe("ask name");
    },
  );

  it("asks for a second number rather than use one twice", async () => {
    const target = sow({ rows: number, depth: number });
    expect(await written("sow 3 rows", target, "(rows=3, depth=3)", { strength: 40 })).toBe("ask depth");
  });

  it("passes null for a required member that allows it and was not given", async () => {
    const target = sow({ rows: number, label: { type: ["string", "null"] } });
    expect(await written("sow 3 rows", target, '(rows=3, label=" Best")', { strength: 40 })).toEqual([
      { rows: 3, label: null },
    ]);
  });

  it("takes no member for written because every object has its name", async () => {
    expect(await written("sign me up", sow({ laps: number }, { constructor: text }), "(laps=7)")).toBe(
      "ask laps",
    );
  });
});

describe("a model that is unsure", () => {
  const unsure = { strength: 1 };

  it.each([
    [
      "the word beside it",
      "a bed 2 m high and 5 m wide",
      { width: number, height: number },
      { width: 5, height: 2 },
    ],
    ["the unit of its member", "for two weeks", { days: number }, { days: 14 }],
    ["its scale", "sow 40k of them", { seeds: number }, { seeds: 40000 }],
  ])("places a number by %s", async (_, request, members, values) => {
    expect(await written(request, sow(members), "(", unsure)).toEqual([values]);
  });

  it("fills the optional members that the request speaks of, in any order", async () => {
    const target = sow(
      {},
      {
        min_depth: number,
        max_depth: number,
        covered: flag,
        herbs: { type: "array", items: { enum: ["mint", "basil", "dill"] } },
      },
    );
    expect(await written("dill and mint, covered, under 4 cm", target, "(", unsure)).toEqual([
      { herbs: ["dill", "mint"], covered: true, max_depth: 4 },
    ]);
  });

  it("switches a flag off where it is told to stop", async () => {
    expect(await written("stop the misting", sow({ on: flag }), "(on=true)", unsure)).toEqual([
      { on: false },
    ]);
  });
});

it("takes an address from the record of the person named, and not from an earlier call", async () => {
  const before = [
    user("tell ann@example.org"),
    ...called("other", { email: "ann@example.org" }, "Told."),
    ...called("people", {}, '[{"name":"Bertil","email":"b@example.org"}]'),
  ];
  const tell = (request) => written(request, sow({ email: text }), '(email=" ann@example.org")', { before });
  expect(await tell("tell Bertil")).toEqual([{ email: "b@example.org" }]);
  expect(await tell("tell Cosima")).toBe("ask email");
});

it("grounds the values of a union of objects too", async () => {
  const branch = (members) => sow(members).parameters;
  const target = {
    ...sow(),
    parameters: { anyOf: [branch({ rows: number, bed: text }), branch({ rows: number })] },
  };
  expect(await written("sow some", target, '(rows=500, bed=" X")', { strength: 40 })).toBe("ask rows");
  expect(await written("sow 3", target, "(rows=3)")).toEqual([{ rows: 3 }]);
});

describe("a run of calls", () => {
  it("has one for each id that is listed", async () => {
    expect(
      await written("sow p-17 and p-42", sow({ bed_id: text }), '(bed_id=" p-17")', { strength: 2 }),
    ).toEqual([{ bed_id: "p-17" }, { bed_id: "p-42" }]);
  });

  const target = sow({ rows: number, herb: { enum: ["mint", "basil"] } });

  it("has one for each thing that is listed, and keeps what is said once", async () => {
    expect(await written("mint in 3 rows and then in 8 rows", target, "(rows=3", { strength: 2 })).toEqual([
      { rows: 3, herb: "mint" },
      { rows: 8, herb: "mint" },
    ]);
  });

  it.each(["mint in 3 rows, not 8 rows", "mint in 3 rows by gate 8"])(
    "is not made of %j",
    async (request) => {
      expect(await written(request, target, "(rows=3", { strength: 2 })).toEqual([{ rows: 3, herb: "mint" }]);
    },
  );

  it("goes on from the last request's call", async () => {
    const before = [user("3 rows of mint"), ...called("sow_seeds", { rows: 3, herb: "mint" }, "Sown.")];
    expect(await written("now basil", target, "(rows=9", { before })).toEqual([{ rows: 3, herb: "basil" }]);
  });
});

it("spells a word as its member's description does, and takes no pronoun for a language", async () => {
  const target = sow(
    { scale: { ...text, description: "'meters' or 'feet'" } },
    { labels: { enum: ["it-IT", "en-US"] } },
  );
  expect(await written("sow it by the meter", target, '(scale=" meter")')).toEqual([{ scale: "meters" }]);
});

it("completes half a name", async () => {
  expect(await written("sow for Ada Lovelace", sow({ owner: text }), '(owner=" Lovelace")')).toEqual([
    { owner: "Ada Lovelace" },
  ]);
});
