import { describe, expect, it, vi } from "vitest";
import { runLocalAgent } from "../../src/index";
import {
  adapterOn,
  ask,
  assistant,
  call,
  collect,
  failed,
  namesOf,
  ok,
  play,
  reader,
  scripted,
  tool,
  used,
  user,
} from "../contract/support";

const range = (length, make) => Array.from({ length }, (_, n) => make(n));
const fillers = (length) =>
  range(length, (n) => reader(`filler_${n}`, { description: `Handles area ${n}.` }));
const lines = (length) => range(length, (n) => `Entry ${n} is ordinary.`).join("\n");
const sizeOf = ({ messages, tools }) =>
  messages.reduce((sum, { content }) => sum + content.length, tools.length * 100);
const turn = (n, result = "Short.") => [
  { ...user(`Question ${n}`), id: `m${2 * n}` },
  assistant(used("look", {}, { output: ok(result) }), `Answer ${n}`),
];

async function fitted(request, window, options) {
  const provider = scripted(["Hi"], { fits: vi.fn(async (prompt) => sizeOf(prompt) <= window) });
  const parts = await collect(runLocalAgent(provider, request, options));
  return { ...provider.prompts[0], parts, asked: provider.fits.mock.calls.map(([prompt]) => prompt) };
}

describe("tools", () => {
  it("put the lasting ones first, for each agent, and start over when none is left", async () => {
    const provider = scripted();
    const adapter = adapterOn(provider);
    async function offered(names, agent) {
      await collect(adapter.run(ask("Hi", { tools: [...names].map((name) => tool(name)), agent })));
      const { tools, lastingTools } = provider.prompts.at(-1);
      return namesOf(tools).toSpliced(lastingTools, 0, "|").join("");
    }
    await adapter.warm({ tools: [tool("a"), tool("b"), tool("c")] });
    expect(await offered("xcya")).toBe("ac|xy");
    expect(await offered("xy", { id: "other", instructions: [] })).toBe("xy|");
    expect(await offered("bca")).toBe("ac|b");
    expect(await offered("zx")).toBe("zx|");
  });

  it("are the same for warm as for the first run, less those that depend on the message", async () => {
    for (const [count, warmed] of [
      [3, 4],
      [30, 1],
    ]) {
      const provider = scripted(undefined, { warm: vi.fn() });
      const adapter = adapterOn(provider, { instructions: "Be kind." });
      const tools = [...fillers(count), tool("delegate_to_x")];
      await adapter.warm({ tools });
      await collect(adapter.run(ask("Hi", { tools })));
      const { system, tools: offered, lastingTools } = provider.prompts[0];
      expect(lastingTools).toBe(warmed);
      expect(provider.warm.mock.calls[0][0]).toEqual({
        system,
        tools: offered.slice(0, warmed),
        lastingTools,
      });
    }
  });

  it.each([
    ["quel est le delai de livraison ?", "a", "Donne le délai prévu."],
    ["配送状況を教えて", "b", "注文の配送状況を確認します"],
    ["где мои заказы", "c", "Список заказов"],
    ["show my invoices", "billing.getPDFInvoice", ""],
    ["change the curency", "set_currency", ""],
  ])("are ranked for %j", async (text, name, description) => {
    const { tools, lastingTools } = await fitted(
      ask(text, { tools: [...fillers(50), tool(name, { description })] }),
      Infinity,
      { maxTools: 3 },
    );
    expect(tools).toHaveLength(3);
    expect(tools[0].name).toEqual(name);
    expect(lastingTools).toBe(0);
  });

  it("keep their order through a message, with room for those that appear or were used", async () => {
    const request = ask("weather", {
      get tools() {
        return [...fillers(40), reader("get_weather"), ...(request.ran.length > 1 ? [tool("fresh")] : [])];
      },
    });
    const { prompts } = await play([call("get_weather"), call("filler_39"), "Done."], request);
    const [first, second, third] = prompts.map(({ tools }) => namesOf(tools));
    expect(second).toEqual(first);
    expect(third).toEqual([...first.slice(0, 18), "filler_39", "fresh"]);
  });

  it("keep to a budget, in which a small tool goes before a large one that ranks higher", async () => {
    const large = range(8, (n) => reader(`large_${n}`, { description: "word ".repeat(400) }));
    const { tools } = await fitted(ask("Hi", { tools: [...large, reader("small")] }), Infinity);
    expect(namesOf(tools)).toEqual(["large_0", "large_1", "large_2", "large_3", "small"]);
  });

  describe("with a huge enum", () => {
    const zones = range(400, (n) => `Region_${n}/City`).with(333, "Europe/Oslo");
    const tools = [
      tool("set_zone", { inputSchema: { properties: { zone: { enum: zones } } } }),
      reader("search"),
    ];

    it("show a few of its values, beside every other tool", async () => {
      const { prompts } = await play(["Hi"], ask("Hi", { tools }));
      expect(namesOf(prompts[0].tools)).toEqual(["set_zone", "search"]);
      expect(prompts[0].tools[0].parameters.properties.zone).toEqual({
        type: ["string"],
        examples: range(8, (n) => zones[50 * n]),
      });
    });

    it("are still held to it, by an error that shows the value that was asked for", async () => {
      const script = [call("set_zone", { zone: "CET" }), call("set_zone", { zone: "Europe/Oslo" }), "Set."];
      const { prompts, ran } = await play(script, ask("I am in Oslo", { tools }));
      expect(prompts[1].messages.at(-1).content).toContain("Europe/Oslo");
      expect(ran.map(({ input }) => input.zone)).toEqual(["Europe/Oslo"]);
    });
  });

  it("with many titled choices show them in the error for a wrong one", async () => {
    const anyOf = range(300, (n) => ({ const: `b${n}`, title: n === 200 ? "Oslo" : `Branch ${n}` }));
    const tools = [tool("visit", { inputSchema: { properties: { branch: { type: "string", anyOf } } } })];
    const { prompts } = await play([call("visit", { branch: "Oslo" }), "Hi"], ask("Oslo please", { tools }));
    expect(prompts[0].tools[0].parameters.properties.branch).toEqual({ type: "string" });
    expect(prompts[1].messages.at(-1).content).toContain('"b200" (Oslo)');
  });

  it("with a long union of constants show a few, whether or not it allows null", async () => {
    const anyOf = [...range(400, (n) => ({ const: `Region_${n}` })), { type: "null" }];
    const tools = [tool("visit", { inputSchema: { properties: { zone: { anyOf } } } })];
    const { prompts } = await play(["Hi"], ask("Hi", { tools }));
    expect(prompts[0].tools[0].parameters.properties.zone).toEqual({
      type: ["string", "null"],
      examples: range(8, (n) => `Region_${51 * n}`),
    });
  });

  it("that cannot fit the window are left out, and the others stay", async () => {
    const huge = tool("huge", { inputSchema: { description: "word ".repeat(2000) } });
    const provider = scripted(["Hi"], { fits: async (prompt) => JSON.stringify(prompt).length < 5000 });
    const messages = [...turn(1), user("Hi")];
    await collect(runLocalAgent(provider, ask("", { messages, tools: [reader("search"), huge] })));
    expect(provider.prompts[0].messages[0].content).toBe("Question 1");
    expect(namesOf(provider.prompts[0].tools)).toEqual(["search"]);
  });

  it("past the limit are refused", async () => {
    const { parts } = await play(["Hi"], ask("Hi", { tools: fillers(5001) }));
    expect(parts).toEqual([{ type: "error", code: "bad_request", error: expect.stringContaining("5000") }]);
  });
});

describe("fitting", () => {
  const current = [user("Now"), assistant(used("look", {}, { output: ok(lines(60)) }))];
  const request = ask("", {
    messages: [...turn(1, lines(60)), ...turn(2, lines(60)), ...current],
    tools: fillers(4),
  });

  it.each([
    ["nothing", 5000, "long long long", 4],
    ["old results", 3600, "short long long", 4],
    ["the last turn's results", 2300, "short long", 4],
    ["old turns", 1900, "long", 4],
    ["the current results", 700, "short", 4],
    ["tools", 450, "short", 2],
  ])("gives up %s", async (_, window, results, toolCount) => {
    const { messages, tools } = await fitted(request, window);
    const lengths = messages
      .filter(({ role }) => role === "tool")
      .map(({ content }) => (content.length > 400 ? "long" : "short"));
    expect(messages[0].role).toBe("user");
    expect(lengths.join(" ")).toEqual(results);
    expect(tools).toHaveLength(toolCount);
  });

  it("gives up ranked tools before the last turn or any of its results", async () => {
    const crowded = ask("", { messages: request.messages, tools: fillers(20) });
    const { messages, tools } = await fitted(crowded, 3800);
    expect(messages.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
      lines(60),
      lines(60),
    ]);
    expect(tools.length).toBe(10);
  });

  it.each([10, 20, 40])(
    "keeps the last turn and a whole result beside %i tools of ordinary size",
    async (count) => {
      const field = {
        type: "string",
        description: "One detail of the record, exactly as the site itself has listed it",
      };
      const inputSchema = { type: "object", properties: { id: field, name: field, note: field } };
      const tools = range(count, (n) =>
        reader(`area_${n}`, { description: `Looks up one record of area ${n} by its details.`, inputSchema }),
      );
      const messages = [...turn(1), user("Now"), assistant(used("area_0", {}, { output: ok(lines(45)) }))];
      // A window of 2,048 tokens, at four characters each.
      const provider = scripted(["Hi"], {
        fits: async (prompt) => JSON.stringify(prompt).length <= 2048 * 4,
      });
      await collect(runLocalAgent(provider, ask("", { messages, tools })));
      const [prompt] = provider.prompts;
      expect(prompt.messages[0].content).toBe("Question 1");
      expect(prompt.messages.at(-1).content).toBe(lines(45));
      expect(prompt.tools.length).toBeGreaterThanOrEqual(10);
    },
  );

  it.each([1200, Infinity])(
    "B10: seldom moves the history's start as the window slides (room for %d)",
    async (room) => {
      const starts = new Set();
      for (let n = 40; n < 68; n++) {
        const messages = [...range(n, (each) => turn(each)).flat(), turn(n)[0]].slice(-60);
        starts.add((await fitted(ask("", { messages }), room)).messages[0].content);
      }
      expect(starts.size).toBeLessThanOrEqual(5);
    },
  );

  it("asks few and small questions of 1,000 tools, 600 messages and a 1 MB result", async () => {
    const huge = `${lines(25_000)}\nThe zebra costs 7.\n${lines(25_000)}`;
    const messages = [
      ...range(299, (n) => turn(n, lines(40))).flat(),
      user("Price of zebras?"),
      assistant(used("look", {}, { output: ok(huge) })),
    ];
    const prompt = await fitted(ask("", { messages, tools: fillers(1000) }), 6000);
    expect(prompt.messages.at(-1).content).toContain("The zebra costs 7.");
    expect(prompt.asked.length).toBeLessThan(10);
    expect(Math.max(...prompt.asked.map(sizeOf))).toBeLessThan(200_000);
  });

  it("B14: refuses a huge message without asking the provider", async () => {
    const { parts, asked } = await fitted(ask("word ".repeat(400_000), { tools: fillers(30) }), Infinity);
    expect(parts[0].code).toBe("bad_request");
    expect(asked).toEqual([]);
  });
});

it.each([
  ok(lines(500)),
  failed(lines(500)),
  failed("Error [cancelled]: No."),
  { content: [{ type: "image", data: "AAAA" }], structuredContent: { n: 1 } },
])("a result reads the same live as from the history (%#)", async (output) => {
  const first = ask("Find entry 321", { tools: [reader("look")], respond: () => output });
  const live = await play([`Looking. ${call("look", { q: "<" })}`, "Done."], first);
  const stored = output.isError ? { state: "error", error: output.content[0].text } : { output };
  const messages = [
    ...first.messages,
    assistant("Looking. ", used("look", { q: "<" }, stored)),
    user("And entry 7?"),
  ];
  const later = await play(["Hi"], ask("", { messages }));
  expect(later.prompts[0].messages.slice(0, 3)).toEqual(live.prompts[1].messages);
});
