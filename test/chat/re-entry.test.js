import { filter, take } from "rxjs";
import { expect, test, vi } from "vitest";
import { call, never, tool } from "../contract/support";
import { open } from "./open";

const once = (chat, test, act) => chat.state$.pipe(filter(test), take(1)).subscribe(act);

test("a later subscriber sees every state in order, though an earlier one acts on the chat", () => {
  const { chat } = open([never]);
  const lengths = [];
  once(chat, ({ running }) => running, chat.clear);
  chat.messages$.subscribe(({ length }) => lengths.push(length));
  chat.send("Hi");
  expect(lengths).toEqual([0, 1, 0]);
});

test("a subscriber's retry is judged by the state that its stop leads to", () => {
  const { chat } = open([never]);
  const seen = [];
  once(
    chat,
    ({ running }) => running,
    () => [chat.stop, chat.retry].forEach((act) => act()),
  );
  chat.state$.subscribe(({ running }) => seen.push(running));
  chat.send("Hi");
  expect(seen).toEqual([false, true, false, true]);
  chat.dispose();
});

test("only a subscriber's first answer to an approval counts", async () => {
  const execute = vi.fn(() => "Sent.");
  const { chat, calls, ended } = open([call("send"), "Done."], { tools: [tool("send", { execute })] });
  const states = new Set();
  once(
    chat,
    ({ approval }) => approval,
    ({ approval }) => [chat.approve, chat.decline].forEach((answer) => answer(approval.id)),
  );
  chat.state$.subscribe(() => states.add(calls()[0]?.state));
  chat.send("Send it");
  await ended();
  expect(execute).toHaveBeenCalledTimes(1);
  expect(states).not.toContain("cancelled");
});
