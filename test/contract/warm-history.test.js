import { expect, test, vi } from "vitest";
import { createChat } from "../../src/chat";
import { adapterOn, ask, assistant, collect, never, reader, scripted, settle, textOf, user } from "./support";

const messages = [user("Hi"), assistant("Hello.")];
const tools = [reader("look")];
const warmable = (more) => scripted(["Yes."], { warm: vi.fn(async () => {}), ...more });
const historiesOf = (provider) => provider.warm.mock.calls.map(([opening]) => opening.messages);

test("a warm reads the tools, and then the chat so far, as the next prompt will have them", async () => {
  const provider = warmable();
  const adapter = adapterOn(provider);
  await adapter.warm({ tools, messages });
  await collect(adapter.run(ask("", { tools, messages: [...messages, user("Still there?")] })));
  const { system, today, messages: read } = provider.prompts[0];
  expect(historiesOf(provider)).toEqual([undefined, read.slice(0, -1)]);
  expect(provider.warm.mock.calls[1][0]).toMatchObject({ system, today });
});

test("a provider off the device is not given the chat", async () => {
  const provider = warmable({ onDevice: false });
  await adapterOn(provider).warm({ tools, messages });
  expect(historiesOf(provider)).toEqual([undefined]);
});

test("the chat is not read where the tools on offer depend on the request", async () => {
  const provider = warmable();
  await adapterOn(provider).warm({
    tools: Array.from({ length: 60 }, (_, at) => reader(`look${at}`)),
    messages,
  });
  expect(historiesOf(provider).filter(Boolean)).toEqual([]);
});

test("a reply does not wait for the chat to be read", async () => {
  const provider = warmable({ warm: vi.fn(async (opening) => opening.messages && never()) });
  const adapter = adapterOn(provider);
  const warmed = adapter.warm({ tools, messages });
  await vi.waitFor(() => expect(provider.warm).toHaveBeenCalledTimes(2));
  expect(textOf(await collect(adapter.run(ask("A new chat"))))).toBe("Yes.");
  expect(provider.warm.mock.calls[1][1].aborted).toBe(true);
  await warmed;
});

test("a restored chat is read ahead, with its notes on the page", async () => {
  const provider = warmable();
  const adapter = adapterOn(provider);
  const chat = createChat({ adapter, restore: [{ ...messages[0], page: "I am at home." }, messages[1]] });
  await adapter.prepare();
  await settle();
  await vi.waitFor(() =>
    expect(historiesOf(provider).at(-1)).toMatchObject([
      { content: "I am at home.\n\nHi" },
      { content: "Hello." },
    ]),
  );
  chat.dispose();
});
