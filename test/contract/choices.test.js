import { expect, test } from "vitest";
import { CHOICE_QUESTION } from "../../src/agent/guards/choices";
import { isDoubt } from "../../src/agent/guards/doubts";
import { adapterOn, ask, assistant, call, collect, scripted, tool, user } from "./support";

const POTS = { enum: ["rent", "travel", "rainy-day"] };
const taking = (properties, more) => ({ type: "object", properties, ...more });
const risky = { annotations: { destructiveHint: true } };
const tools = [
  tool("star", { inputSchema: taking({ pot: POTS, also: POTS }) }),
  tool("close", { inputSchema: taking({ pot: POTS }, { required: ["pot"] }), ...risky }),
];

/** Plays `script` on a model that gives `answer` on a choice, and says yes to every other doubt. */
async function play(script, messages, { answer = "no", answersDoubts = true, offered = tools } = {}) {
  const [lines, asked, errors] = [[...script], [], []];
  const provider = scripted([], {
    async generate(prompt) {
      const onChoice = prompt.system.startsWith(CHOICE_QUESTION);
      if (onChoice) asked.push(prompt.system.split("\n").at(-1));
      if (isDoubt(prompt)) return { text: onChoice ? answer : "yes" };
      if (prompt.messages.at(-1).content.startsWith("Error")) errors.push(prompt.messages.at(-1).content);
      return { text: lines.shift() ?? "Done.", answersDoubts };
    },
  });
  const request = ask("", { messages, tools: offered });
  await collect(adapterOn(provider).run(request));
  return { asked, errors, ran: request.ran.map(({ input }) => input) };
}

test("a choice made over the one that the person named is taken back, and the model is told theirs", async () => {
  const script = [call("star", { pot: "rent" }), call("star", { pot: "travel" })];
  expect(await play(script, [user("Star my TRAVEL pot")])).toEqual({
    asked: ["pot: rent (and not travel, rainy-day)"],
    errors: ['Error [unseen]: Nobody gave this "pot". The person said "travel".'],
    ran: [{ pot: "travel" }],
  });
});

test("it runs when the model says that it was meant", async () => {
  const { ran } = await play([call("star", { pot: "rent" })], [user("not travel, el alquiler")], {
    answer: "yes",
  });
  expect(ran).toEqual([{ pot: "rent" }]);
});

test.each([
  ["star", [{ pot: "rent" }]],
  ["close", []],
])("a choice that the model insists on runs only if it is not risky: %s", async (name, expected) => {
  const script = [call(name, { pot: "rent" }), call(name, { pot: "rent" })];
  expect((await play(script, [user("any but travel")])).ran).toEqual(expected);
});

test("a risky call is questioned on a choice that nobody named", async () => {
  const { errors, ran } = await play([call("close", { pot: "rent" })], [user("close a pot")]);
  expect(errors).toEqual(['Error [unseen]: Nobody gave this "pot". Look it up, or ask.']);
  expect(ran).toEqual([]);
});

test.each([
  ["it was named", [call("close", { pot: "rainy-day" })], [user("close the rainy one")]],
  [
    "it was named a message ago",
    [call("close", { pot: "rent" })],
    [user("close rent"), assistant("Sure?"), user("ja")],
  ],
  ["none was named, and the call is not risky", [call("star", { pot: "rent" })], [user("el alquiler")]],
  [
    "the named one is in another argument",
    [call("star", { pot: "travel", also: "rent" })],
    [user("travel y alquiler")],
  ],
  [
    "the named one has had its call",
    [call("star", { pot: "travel" }), call("star", { pot: "rent" })],
    [user("travel y alquiler")],
  ],
  [
    "the named one went to another change",
    [call("close", { pot: "travel" }), call("star", { pot: "rent" })],
    [user("this one in place of travel")],
  ],
])("a choice is not questioned where %s", async (_, script, messages) => {
  const { asked, ran } = await play(script, messages);
  expect(asked).toEqual([]);
  expect(ran).toHaveLength(script.length);
});

test("only a model that was trained on the question is asked", async () => {
  const { asked, ran } = await play([call("star", { pot: "rent" })], [user("travel")], {
    answersDoubts: false,
  });
  expect([asked, ran]).toEqual([[], [{ pot: "rent" }]]);
});

const titled = [
  { const: "1", title: "Rent pot" },
  { const: "2", title: "Travel pot" },
];
test.each([
  ["a form's select", taking({ pot: { anyOf: titled, enum: ["1", "2"] } }), { pot: "1" }],
  ["enumNames", taking({ pot: { enum: ["1", "2"], enumNames: ["Rent pot", "Travel pot"] } }), { pot: "1" }],
  [
    "a reference",
    taking({ pot: { $ref: "#/$defs/pot" } }, { $defs: { pot: { oneOf: titled } } }),
    { pot: "1" },
  ],
  [
    "a list of objects",
    taking({ all: { items: taking({ pot: { anyOf: titled } }) } }),
    { all: [{ pot: "1" }] },
  ],
])(
  "a choice is read by its title from %s, and a word that all titles have names none",
  async (_, inputSchema, input) => {
    const offered = [tool("close", { inputSchema, ...risky })];
    const { asked } = await play([call("close", input)], [user("close that pot")], { offered });
    expect(asked).toEqual(["pot: Rent pot (and not Travel pot)"]);
  },
);

test("a default is the site's choice, and is not questioned", async () => {
  const offered = [tool("close", { inputSchema: taking({ pot: { ...POTS, default: "rent" } }), ...risky })];
  const { ran } = await play([call("close", { pot: "rent" })], [user("close it")], { offered });
  expect(ran).toEqual([{ pot: "rent" }]);
});

test.each([
  [["north-field", "north-barn", "south-field"], "the north barn", "north-field", "north-barn"],
  [["Project Alpha", "Project Beta", "All"], "Project Beta", "Project Alpha", "Project Beta"],
  [["The Barn", "The Mill", "Orchard"], "the orchard", "The Barn", "Orchard"],
  [["Australia", "Austria", "Peru"], "Austria", "Australia", "Austria"],
  [["Pro Plus", "Pro", "Free"], "Pro", "Pro Plus", "Pro"],
  [["Pro Plus", "Pro", "Free"], "Pro Plus", "Pro", "Pro Plus"],
])("of %j, %j does not name %j, but %j", async (values, said, wrong, right) => {
  const offered = [tool("star", { inputSchema: taking({ pot: { enum: values } }) })];
  const script = [call("star", { pot: wrong }), call("star", { pot: right })];
  const { asked, ran } = await play(script, [user(`star ${said}`)], { offered });
  expect([asked.length, ran]).toEqual([1, [{ pot: right }]]);
});

test.each([
  [["light", "dark"], "turn off dark mode", "light"],
  [["C++", "C#", "Go"], "star C#", "C#"],
  [["S", "M", "L"], "I'm after a large one, it's a gift", "L"],
  [["en", "de", "fr"], "el idioma de la web, en francés", "fr"],
])("of %j, %j names no other than %j", async (values, said, pot) => {
  const offered = [tool("star", { inputSchema: taking({ pot: { enum: values } }) })];
  expect((await play([call("star", { pot })], [user(said)], { offered })).ran).toEqual([{ pot }]);
});

test("a list of choices costs a few questions at most, and none when it holds them all", async () => {
  const all = Array.from({ length: 30 }, (_, at) => `pot${at}`);
  const offered = [tool("close", { inputSchema: taking({ pots: { items: { enum: all } } }), ...risky })];
  const questions = async (pots) =>
    (await play([call("close", { pots })], [user("alle")], { offered, answer: "yes" })).asked.length;
  expect([await questions(all), await questions(all.slice(1))]).toEqual([0, 8]);
});
