import { expect, onTestFinished } from "vitest";
import { createChat } from "../../src/chat";
import { setUp, until } from "./support";

/** A chat on `setUp`'s adapter and tools. `more` adds to its options. */
export function open(script, more) {
  const made = setUp(script);
  const chat = createChat({ adapter: made.adapter, tools: made.tools, ...more });
  onTestFinished(chat.dispose);
  const state = chat.state$.getValue;
  const parts = () => state().messages.flatMap((message) => message.parts);
  const ended = () => until(() => expect(state().running).toBe(false));
  return {
    ...made,
    chat,
    state,
    parts,
    ended,
    calls: () => parts().filter(({ type }) => type === "tool"),
    asked: () => until(() => state().approval.id),
    say: (text) => (chat.send(text), ended()),
  };
}
