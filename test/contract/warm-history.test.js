import { expect, test, vi } from "vitest";
import { createChat } from "../../src/chat";
import { adapterOn, ask, assistant, collect, never, reader, scripted, settle, textOf, user } from "./support";

const messages = [user("Hi"), assistant("Hello.")];
const tools = [reader("look")];
const warmable = (more) => scripted(["Yes."], { onDevice: true, warm: vi.fn(async () => {}), ...more });
const historiesOf = (provider) => provider.warm.mock.calls.map(([opening]) => opening.messages);

test("a warm reads the chat so far, as the next prompt will have it", async () => {
  const provider = warmable();
  const adapter = adapterOn(provider);
  await adapter.warm({ tools, messages });
  await collect(adapter.run(ask("", { tools, messages: [...messages, user("Still there?")] })));
  const { system, today, messages: read } = provider.prompts[0];
  expect(historiesOf(provider)).toEqual([read.slice(0, -1)]);
  expect(provider.warm.mock.calls[0][0]).toMatchObject({ system, today });
});

test.each([false, undefined])("a provider with onDevice: %s is not given the chat", async (onDevice) => {
  const provider = warmable({ onDevice, fits: vi.fn(async () => true) });
  await adapterOn(provider).warm({ tools, messages });
  expect(JSON.stringify([provider.warm.mock.calls, provider.fits.mock.calls])).not.toContain("Hello.");
});

test("the chat is not read where the tools on offer depend on the request", async () => {
  const provider = warmable();
  await adapterOn(provider).warm({
    tools: Array.from({ length: 60 }, (_, at) => reader(`look${at}`)),
    messages,
  });
  expect(historiesOf(provider).filter(Boolean)).toEqual([]);
});

test("a reply does not wait for the chat to be read, on any adapter", async () => {
  const provider = warmable({ warm: vi.fn(async (opening) => opening.messages && never()) });
  const adapter = adapterOn(provider);
  const warmed = adapter.warm({ tools, messages });
  await vi.waitFor(() => expect(provider.warm).toHaveBeenCalledTimes(1));
  expect(textOf(await collect(adapterOn(provider).run(ask("A new chat"))))).toBe("Yes.");
  expect(provider.warm.mock.calls[0][1].aborted).toBe(true);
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
