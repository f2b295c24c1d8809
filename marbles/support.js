import { ignoreElements, map, NEVER, of } from "rxjs";
import { TestScheduler } from "rxjs/testing";
import { expect } from "vitest";
import { writeCall } from "../src/shared/call-syntax";
import { createLifecycle } from "../src/streams/status/model-lifecycle";
import * as loop from "../src/streams/run/loop-chunk";
import { portOf, READING } from "../src/streams/provider-port";
import { runAgent } from "../src/streams/run/run";
import { createStatusStore } from "../src/streams/status/status-store";
import { draw } from "./draw";

export const marbles = (spec) => () =>
  new TestScheduler((actual, wanted) => expect(actual).toEqual(wanted)).run(spec);

/** What a provider's check answers. */
export const ANSWERS = {
  a: { state: "available" },
  c: { state: "needs-download", cached: true },
  i: { state: "needs-download", cached: true, interrupted: true },
  n: { state: "needs-download" },
  o: { state: "needs-download", bytes: 900 },
  u: { state: "unavailable", reason: "No." },
};

/** What a generation emits: `p` is a part of the prompt read, `w` is a word, `t` the whole text, and `c` and `d` end in one call and in two. */
const call = (name) => writeCall({ name, arguments: {} });
export const OUTPUT = {
  p: READING,
  w: "Hi",
  t: { text: "Hi" },
  c: { text: call("look") },
  d: { text: call("look").repeat(2) },
};
export const LOOP = { l: loop };
export const RESULT = { r: { content: [] } };

/** A real port, with marbles in place of the members that wait for a provider's promises. */
export function port(marbled, provider = {}) {
  const real = portOf({ id: "provider", label: "Provider", ...provider });
  expect(Object.keys(real)).toEqual(expect.arrayContaining(Object.keys(marbled ?? {})));
  return { ...real, availability$: of(ANSWERS.a), fits: () => of(true), ...marbled };
}

/** A function that gives each of `streams` in turn. */
export const inTurn =
  (...streams) =>
  () =>
    streams.shift();

const STATUS_LETTERS = {
  loading: "l",
  ready: "r",
  "needs-download": "n",
  downloading: "d",
  unavailable: "u",
  error: "e",
};

/** The status of `ports`, as one letter for each state, and their lifecycle. */
export function system(...ports) {
  const store = createStatusStore(ports);
  const status$ = store.status$.pipe(map(({ state }) => STATUS_LETTERS[state]));
  return {
    status$,
    store,
    detect$: store.join("detect").pipe(ignoreElements()),
    lifecycle: createLifecycle(store),
  };
}

const PART_LETTERS = {
  "step-start": "s",
  "message-start": "m",
  "text-delta": "t",
  "tool-call": "c",
  "step-finish": "f",
  "tool-result": "r",
  error: "E",
  "finish: stop": "F",
  "finish: aborted": "A",
};

/** A run, as one letter for each part. */
export function run(providers, { stepTimeoutMs, ...ports } = {}) {
  const tools = [{ name: "look", annotations: { readOnlyHint: true } }];
  return runAgent(
    { messages: [], tools },
    { stepTimeoutMs },
    { loop$: of(loop), providers, demand$: of(true), stop$: NEVER, ...ports },
  ).pipe(map(({ type, reason }) => PART_LETTERS[reason ? `${type}: ${reason}` : type]));
}

export const only = (one) => ({ acquire: () => of({ type: "port", port: one }) });

const nameOf = (letters) => (letter) => Object.keys(letters).find((name) => letters[name] === letter);

/**
 * A spec that is also a picture, which `npm run diagrams` redraws. `labels` has a name for each of its expectations,
 * or null to leave one out.
 */
export const drawn = (name, labels, spec) => async () => {
  const rows = [];
  new TestScheduler((actual, wanted) => {
    expect(actual).toEqual(wanted);
    const label = labels[rows.length];
    rows.push({ label, events: wanted, nameOf: nameOf(label === "status" ? STATUS_LETTERS : PART_LETTERS) });
  }).run(spec);
  expect(rows).toHaveLength(labels.length);
  await expect(draw(rows.filter(({ label }) => label))).toMatchFileSnapshot(`diagrams/${name}.svg`);
};
