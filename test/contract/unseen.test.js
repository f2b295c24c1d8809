import { describe, expect, it, vi } from "vitest";
import { ask, assistant, call, failed, ok, only, play, reader, tool, used, user } from "./support";

// The date counts as known figures.
vi.setSystemTime(new Date(2030, 0, 1, 12));

const tools = [tool("act"), reader("look")];

/** Whether a call with `values` reaches its tool. `reading` is the model's answer when asked for numbers in words. */
async function runs(values, said, { seen = "", reading = "none", name = "act", ...more } = {}) {
  const messages = [user(said), assistant(used("look", {}, { output: ok(seen) }))];
  const { ran } = await play([call(name, values), reading], ask("", { messages, tools, ...more }));
  return ran.length > 0;
}

describe("an id, address or code", () => {
  it.each([
    [{ order_id: "ORD-1042" }, "where is ord 1042?", ""],
    [{ itemId: 73 }, "the mug", '[{"id":73,"name":"Mug"}]'],
    [{ to: "Ana@Example.com" }, "mail ana@example.com", ""],
    [{ phone: "5551234567" }, "call (555) 123-4567", ""],
    [{ ticket_id: "1042" }, "التذكرة ١٠٤٢", ""],
    [{ order_id: "ABC123" }, "注文番号はABC123です", ""],
    [{ to: "kim@example.com" }, "kim@example.com으로 보내줘", ""],
    [{ phone: "+491701234567" }, "ruf 0170 1234567 an", ""],
    [{ day: "20270305" }, "5 March 2027", "", { name: "look" }],
    [{ length: "PT45M" }, "for 45 minutes", ""],
    [{ born: "04-Aug-1984" }, "born on 4 August 1984", ""],
    [{ period: "2027-Q1" }, "the first quarter", ""],
    [{ size: "1150x1620" }, "1150 wide and 1620 high", ""],
    [{ sku: "AB-9" }, "AB-9を削除して", ""],
    [{ query: "wool socks", day: "2027-03-05", airport: "OSL", size: "500ml" }, "Hola", ""],
  ])("%j runs for %j after %j", async (values, said, seen, more) => {
    expect(await runs(values, said, { seen, ...more })).toBe(true);
  });

  it.each([
    [{ order_id: "ORD-1000" }, "where is my order?", '[{"id":"ORD-1042"}]'],
    [{ itemId: 12 }, "the mug", '[{"id":4123}]'],
    [{ to: "ana@example.com" }, "mail Ana", ""],
    [{ voucher: "SPRING10" }, "use my voucher", ""],
    [{ voucher: "PT450" }, "use my voucher", ""],
    [{ invoice: "12-INV-2024" }, "pay it", ""],
    [{ account: "0x1234" }, "pay it", ""],
    [{ lines: [{ sku: "mug" }] }, "a cup", ""],
    [{ phone: "+1 555 000 1111" }, "call me", ""],
  ])("%j is taken back for %j after %j, even from a lookup", async (values, said, seen) => {
    expect(await runs(values, said, { seen, name: "look" })).toBe(false);
  });

  it("is not made known by a description's example, or by an error that repeats it", async () => {
    const described = [tool("act", { description: "Takes an id such as A-100." })];
    expect(await runs({ id: "A-100" }, "do it", { tools: described })).toBe(false);
    const refused = used("look", { id: "A-100" }, { output: failed('No "A-100". Try A-1001.') });
    const messages = [user("do it"), assistant(refused)];
    expect(await runs({ id: "A-100" }, "", { messages })).toBe(false);
    expect(await runs({ id: "A-1001" }, "", { messages })).toBe(true);
  });
});

describe("a figure that a change rests on", () => {
  it.each([
    [1299.5, "pay 1.299,50 €", ""],
    [1299.5, "pay $1,299.50", ""],
    [12000, "versez 12 000", ""],
    [250, "２５０円", ""],
    [5000, "send 5k", ""],
    [0.15, "tip 15%", ""],
    [120, "for 2 hours", ""],
    [19, "at 7pm", ""],
    [84.2, "pay the bill", "Due: 84.20"],
    [9, "3 more", "You have 6."],
    [7, "another", "You have 6."],
  ])("%d runs for %j after %j", async (amount, said, seen) => {
    expect(await runs({ amount }, said, { seen })).toBe(true);
  });

  it("is taken back where nobody gave it, but not from a lookup", async () => {
    const outcome = (amount, name) => runs({ amount }, "send some money", { seen: "Balance: 10", name });
    expect(await outcome(1000)).toBe(false);
    expect(await outcome("1000")).toBe(false);
    expect(await outcome(1000, "look")).toBe(true);
  });

  it.each(["a table at 19:00", "I have $1,000", "it was 20.00"])(
    "does not follow from the zero in %j",
    async (said) => {
      expect(await runs({ amount: 8437 }, said)).toBe(false);
    },
  );

  it("is not given by an error that repeats a nested argument", async () => {
    const lookup = used("look", { filter: { amount: 8437 } }, { output: failed("No 8437.") });
    const messages = [user("pay it"), assistant(lookup)];
    expect(await runs({ amount: 8437 }, "", { messages })).toBe(false);
  });

  it("may have been said in words ahead of a pasted text", async () => {
    const request = ask(`Send sixty. ${"Some pasted text. ".repeat(100)}`, { tools });
    const { prompts } = await play([call("act", { amount: 60 }), "60", "Sent."], request);
    expect(prompts[1].messages[0].content).toMatch(/^Send sixty/);
  });

  it("may have been said in words several messages ago", async () => {
    const messages = ["a table for forty", "Friday", "outside"].flatMap((text) => [
      assistant("Go on?"),
      user(text),
    ]);
    const { ran, prompts } = await play(
      [call("act", { guests: 40 }), "none", "40", "Booked."],
      ask("", { messages, tools }),
    );
    expect(ran).toHaveLength(1);
    expect(prompts[2].messages[0].content).toBe("a table for forty | Friday");
  });

  it("A15, B5: ends the run, with the call answered, where that reading fails", async () => {
    const script = [call("act", { amount: 60 }), () => Promise.reject(new Error("Lost."))];
    const { parts } = await play(script, ask("sesenta", { tools }));
    expect(parts.slice(-2)).toMatchObject([{ type: "tool-error" }, { type: "error", error: "Lost." }]);
  });

  it("is read from words by the model, which is not shown the figure", async () => {
    const { ran, prompts } = await play(
      [call("act", { amount: 60 }), "60", "Hecho."],
      ask("envía sesenta", { tools }),
    );
    expect(ran).toHaveLength(1);
    expect(prompts[1]).toMatchObject({ tools: [], messages: [{ role: "user", content: "envía sesenta" }] });
    expect(await runs({ amount: 70 }, "envía sesenta", { reading: "60" })).toBe(false);
  });
});

describe("after a call is taken back", () => {
  const invented = call("act", { id: "x9" });

  it("the model can look the value up", async () => {
    const request = ask("do it", { tools, respond: () => ok("Found k4.") });
    const { ran, parts, text } = await play(
      [invented, call("look"), call("act", { id: "k4" }), "Done."],
      request,
    );
    expect(only(parts, "tool-error")[0].error).toMatch(/^Error \[unseen\].*"id"/);
    expect(ran.at(-1).input).toEqual({ id: "k4" });
    expect(text).toBe("Done.");
  });

  it("a tool is withheld once the same call comes again, until another call succeeds", async () => {
    const { prompts } = await play([invented, invented, call("look"), "Which?"], ask("do it", { tools }));
    const offered = prompts.map((prompt) => prompt.tools.map(({ name }) => name));
    expect(offered).toEqual([["act", "look"], ["act", "look"], ["look"], ["act", "look"]]);
  });

  it("a withheld tool gives its place to another", async () => {
    const many = [...tools, ...Array.from({ length: 50 }, (_, at) => reader(`look_${at}`))];
    const { prompts } = await play([invented, invented, "Which?"], ask("act", { tools: many }));
    const [first, , last] = prompts.map((prompt) => prompt.tools.map(({ name }) => name));
    expect([first.includes("act"), last.includes("act")]).toEqual([true, false]);
    expect(last).toHaveLength(first.length);
  });

  it("a tool stays on offer while the model tries other values", async () => {
    const { prompts } = await play([invented, call("act", { id: "y8" }), "Which?"], ask("do it", { tools }));
    expect(prompts.at(-1).tools).toHaveLength(2);
  });

  it.each([
    ["¿Cuál es el número del pedido?", "¿Cuál es el número del pedido?"],
    ["どの注文ですか？", "どの注文ですか？"],
    ["I did it! Which one next?", "Which one next?"],
    ["I did it!", "I didn't do “Act”, because a detail is missing or wrong. Please tell me more."],
  ])("the reply %j is shown as %j", async (reply, shown) => {
    expect((await play([invented, reply], ask("do it", { tools }))).text).toBe(shown);
  });
});
