import { defer, map, NEVER, of } from "rxjs";
import { it } from "vitest";
import { settingsOf } from "../src/agent/settings";
import { takeSteps } from "../src/streams/run/loop";
import { inTurn, marbles, only, OUTPUT, port, RESULT, run } from "./support";

/** A port whose provider breaks when it begins `generation$`. */
function breaking(generation$) {
  const made = port({
    generate: () =>
      defer(() => {
        made.provider.broken = "No GPU.";
        return generation$;
      }),
  });
  return made;
}

const acquiring = (...ports) => ({
  acquire: inTurn(...ports.map((each) => of({ type: "port", port: each }))),
});

it(
  "B3: the loop completes by itself, though its provider's `inUse$` never does",
  marbles(({ cold, expectObservable }) => {
    const providers = only(port({ generate: () => cold("--(t|)", OUTPUT) }));
    const parts$ = takeSteps({ messages: [], tools: [] }, settingsOf({}), {
      providers,
      demand$: of(true),
      stop$: NEVER,
    });
    const letters$ = parts$.pipe(map(({ type }) => (type === "finish" ? "F" : "p")));
    expectObservable(letters$).toBe("--(ppppF|)");
  }),
);

it(
  "a provider stays in use between two steps, and no longer than the run",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const inUse$ = cold("-");
    const generate = inTurn(cold("--(c|)", OUTPUT), cold("----(t|)", OUTPUT));
    const parts$ = run(only(port({ inUse$, generate })), { call: () => cold("8ms (r|)", RESULT) });
    expectObservable(parts$).toBe("                   --(smcf)--r---(smtfF|)");
    expectSubscriptions(inUse$.subscriptions).toBe(["^-------------!", "10ms ^---!"]);
  }),
);

it(
  "A12, A14: a provider that breaks before its first word leaves no step, and the next one answers",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const answer$ = cold("---(t|)", OUTPUT);
    const providers = acquiring(breaking(cold("--#")), port({ generate: () => answer$ }));
    expectObservable(run(providers)).toBe("           -----(smtfF|)");
    expectSubscriptions(answer$.subscriptions).toBe(" --^--!");
  }),
);

it(
  "A12, B2: a provider that breaks after a word has its step finished before the next begins",
  marbles(({ cold, expectObservable }) => {
    const providers = acquiring(
      breaking(cold("-w-----#", OUTPUT)),
      port({ generate: () => cold("--(t|)", OUTPUT) }),
    );
    expectObservable(run(providers)).toBe("-(smt)-f-(smtfF|)");
  }),
);

it(
  "A12: with no other provider, the reply is a message outside any step",
  marbles(({ cold, expectObservable }) => {
    const acquire = inTurn(
      of({ type: "port", port: breaking(cold("--#")) }),
      cold("--(n|)", { n: { type: "no-fallback", reply: { code: "built-in.broken" } } }),
    );
    expectObservable(run({ acquire })).toBe("----(mtF|)");
  }),
);
