import { describe, expect, it } from "vitest";
import { ask, call, namesOf, ok, only, play, reader, tool } from "./support";

const counted = { type: "object", properties: { id: {}, count: { default: 1 }, note: {} } };
const tools = [
  tool("act", { inputSchema: counted }),
  tool("next_page"),
  tool("pay", { annotations: { consequentialHint: true } }),
  reader("open"),
  reader("search"),
];
const timesOf = (ran, wanted) => namesOf(ran).filter((name) => name === wanted).length;

describe("a change", () => {
  const act = (values) => call("act", values);
  const [open, search] = [(id) => call("open", { id }), (query) => call("search", { query })];
  const times = async (...script) =>
    timesOf((await play([...script, "Done."], ask("a, b, k7, 5", { tools }))).ran, "act");

  it.each([
    {},
    { count: 5 },
    { note: { amount: 5 } },
    { note: [5] },
    { note: true },
    { note: "x" },
    { id: "k7" },
  ])("with the arguments %j is not made again after a lookup", async (values) =>
    expect(await times(act(values), search("lamp"), act(values))).toBe(1),
  );

  it.each([
    ["its id, between searches", [search("x"), act({ id: "k7" }), search("y"), act({ id: "k7" })]],
    ["the id that was opened", [open("a"), act({ id: "a" }), open("b"), act({ id: "a" })]],
    ["what was searched for", [search("Lamp"), act({ note: "lamp" }), search("y"), act({ note: "lamp" })]],
    ["nothing, back on the first item", [open("a"), act(), open("b"), open("a"), act()]],
    ["a default", [act({ id: "a" }), act({ id: "a", count: 1, note: null })]],
    ["a number as text", [act({ id: 5 }), act({ id: "5" })]],
  ])("that names %s runs once", async (_, script) => expect(await times(...script)).toBe(1));

  it.each([{}, { count: 5 }, { note: "x" }, { id: "k7" }])(
    "with %j runs on each item that is opened",
    async (values) => {
      expect(await times(open("a"), act(values), open("b"), act(values), act(values))).toBe(2);
    },
  );

  it.each([
    ["a result listed", "Rooms: attic, cellar.", 2],
    ["no result listed", "Fine.", 1],
  ])("on two rooms that %s runs as often as is safe", async (_, listing, expected) => {
    const enter = (room) => call("enter_room", { room });
    const respond = ({ name }) => ok(name === "search" ? listing : "Fine.");
    const script = [search("rooms"), enter("attic"), act(), enter("cellar"), act(), "Done."];
    const { ran } = await play(
      script,
      ask("Everywhere", { tools: [...tools, reader("enter_room")], respond }),
    );
    expect(timesOf(ran, "act")).toBe(expected);
  });

  it.each(["Lost.", "Error [network]: Lost.", "Error [invalid_input]: Lost.", "Error [repeated]: Lost."])(
    "that threw %j is not made again",
    async (message) => {
      const respond = () => Promise.reject(new Error(message));
      const { ran, text } = await play([act(), act(), "Done!"], ask("Go", { tools, respond }));
      expect(ran).toHaveLength(1);
      expect(text).toBe("I can't tell whether “Act” worked: Lost.");
    },
  );
});

describe("a repeat", () => {
  const forward = call("next_page");
  const run = (script, said) => play(script, ask(said, { tools, respond: () => ok("") }));

  it.each([
    ["Forward 2 pages", [forward + forward], 2],
    ["３ページ進む", [forward.repeat(3)], 3],
    ["Avanza tres páginas", [forward.repeat(3), "3"], 3],
  ])("that %j asks for runs", async (said, script, times) => {
    const { ran, text } = await run([...script, "Moved."], said);
    expect(ran).toHaveLength(times);
    expect(text).toBe("Moved.");
  });

  it.each([
    ["no number was given", "Forward", [forward + forward, "none"]],
    ["another number was given", "Forward 3", [forward + forward, "none"]],
    ["the model did not plan it", "Forward 2 pages", [forward, forward]],
    ["the tool is marked as risky", "Pay bill 2", [call("pay") + call("pay")]],
    ["the call carries the number", "Add 2", [call("act", { count: 2 }).repeat(2)]],
  ])("does not run, and is not reported as done, when %s", async (_, said, script) => {
    const { ran, text } = await run([...script, "Did both."], said);
    expect(ran).toHaveLength(1);
    expect(text).toMatch(/^I did “.+”\.\nI didn't repeat/);
  });
});

describe("a long integer", () => {
  const LONG = "1234567890123456789";
  async function remove(id, type, { said = `Delete ${LONG}`, first = [], wrap = (text) => text } = {}) {
    const inputSchema = { type: "object", properties: { id: { type } } };
    const written = `<tool_call>{"name":"remove","arguments":${wrap(`{"id":${id}}`)}}</tool_call>`;
    const respond = () => `[{"id":${LONG}}]`;
    const request = ask(said, { tools: [tool("remove", { inputSchema }), reader("list")], respond });
    const { ran, parts } = await play([...first, written, "Done."], request);
    return ran.find(({ name }) => name === "remove")?.input.id ?? only(parts, "tool-error")[0].error;
  }

  it.each([LONG, "9007199254740993", `${LONG}.0`, "1.234567890123456789e18"])(
    "%s is refused where the tool wants a number",
    async (id) => expect(await remove(id, "integer", { said: id })).toMatch(/too many digits/),
  );

  it("is passed exactly where the tool takes text, however it was written", async () => {
    expect(await remove(LONG, ["integer", "string"])).toBe(LONG);
    expect(await remove(LONG, "string", { wrap: JSON.stringify })).toBe(LONG);
    expect(await remove(LONG, "string", { said: "Delete it", first: [call("list")] })).toBe(LONG);
  });

  it("that a provider has already rounded is refused", async () => {
    expect(await remove(String(Number(LONG)), undefined)).toMatch(/unseen/);
  });

  it("that is still exact stays a number", async () => {
    expect(await remove("9007199254740991", "integer", { said: "9007199254740991" })).toBe(2 ** 53 - 1);
  });
});
