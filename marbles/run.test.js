import { catchError, last, map, of, take } from "rxjs";
import { it } from "vitest";
import { settingsOf } from "../src/agent/settings";
import { drawn, port, inTurn, LOOP, marbles, only, OUTPUT, RESULT, run } from "./support";

it(
  "A14, B2, B5: a step opens with its first part, and its calls run one at a time after it",
  drawn(
    "steps",
    ["run", "generation 1", "tools", "generation 2"],
    ({ cold, expectObservable, expectSubscriptions }) => {
      const [calls$, answer$] = [cold("--(d|)", OUTPUT), cold("--w------(t|)", OUTPUT)];
      const tool$ = cold("8ms (r|)", RESULT);
      const parts$ = run(only(port({ generate: inTurn(calls$, answer$) })), { call: () => tool$ });
      expectObservable(parts$).toBe("                    --(smccf)-r-------r-(smt)--(fF|)");
      expectSubscriptions(calls$.subscriptions).toBe("   ^-!");
      expectSubscriptions(tool$.subscriptions).toBe(["   --^-------!", "10ms ^-------!"]);
      expectSubscriptions(answer$.subscriptions).toBe("  ------------------^--------!");
    },
  ),
);

it(
  "A15: one deadline covers the generation, however much it says",
  drawn("deadline", ["run", "generation"], ({ cold, expectObservable, expectSubscriptions }) => {
    const generation$ = cold("                             -w-----w-w-w-w", OUTPUT);
    const parts$ = run(only(port({ generate: () => generation$ })), { stepTimeoutMs: 10 });
    expectObservable(parts$).toBe("                        -(smt)-t-t(E|)");
    expectSubscriptions(generation$.subscriptions).toBe("  ^---------!");
  }),
);

it(
  "A15: the deadline restarts while the prompt is being read, and not once there is text",
  drawn("reading", ["run", "generation"], ({ cold, expectObservable, expectSubscriptions }) => {
    const generation$ = cold("                             ----p---p---p-w-p-p-p", OUTPUT);
    const parts$ = run(only(port({ generate: () => generation$ })), { stepTimeoutMs: 7 });
    expectObservable(parts$).toBe("                        --------------(smt)(E|)");
    expectSubscriptions(generation$.subscriptions).toBe("  ^------------------!");
  }),
);

it(
  "A15: a reading that stalls ends the run",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const generation$ = cold("                             ----p---p------p", OUTPUT);
    const parts$ = run(only(port({ generate: () => generation$ })), { stepTimeoutMs: 5 });
    expectObservable(parts$).toBe("                        -------------(E|)");
    expectSubscriptions(generation$.subscriptions).toBe("  ^------------!");
  }),
);

it(
  "a warm outlasts the step's limit while it reads, and no longer",
  marbles(({ cold, expectObservable }) => {
    const warm = (diagram) =>
      LOOP.l.warmPrefix(
        port({ warm: () => cold(diagram, OUTPUT) }),
        { tools: [] },
        settingsOf({ stepTimeoutMs: 5 }),
      );
    expectObservable(warm("----p---p---|")).toBe("------------|");
    expectObservable(warm("----p").pipe(catchError(() => of("e")))).toBe("---------(e|)");
  }),
);

it(
  "A15, B8: generations take turns, and the wait does not count",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const generation$ = cold("----(t|)", OUTPUT);
    const providers = only(port({ generate: () => generation$ }));
    expectObservable(run(providers, { stepTimeoutMs: 5 })).toBe(" ----(smtfF|)");
    expectObservable(run(providers), "                            ^-!").toBe("");
    expectObservable(run(providers, { stepTimeoutMs: 5 })).toBe(" --------(smtfF|)");
    expectSubscriptions(generation$.subscriptions).toBe(["     ^---!", "----^---!"]);
  }),
);

it(
  "B4, B6: a call waits for the reader, and may then take minutes",
  marbles(({ cold, hot, expectObservable, expectSubscriptions }) => {
    const tool$ = cold("5m (r|)", RESULT);
    const demand$ = hot("x 9ms x").pipe(take(1));
    const parts$ = run(only(port({ generate: () => cold("--(c|)", OUTPUT) })), {
      demand$,
      call: () => tool$,
    });
    expectObservable(parts$).toBe("                  --(smcf)-- 5m r");
    expectSubscriptions(tool$.subscriptions).toBe("  ----------^ 299999ms !");
  }),
);

it(
  "B4: a reader that leaves gets no tool run",
  marbles(({ cold, hot, expectObservable, expectSubscriptions }) => {
    const tool$ = cold("(r|)", RESULT);
    const demand$ = hot("x 9ms x").pipe(take(1));
    const parts$ = run(only(port({ generate: () => cold("--(c|)", OUTPUT) })), {
      demand$,
      call: () => tool$,
    });
    expectObservable(parts$, "^--------!").toBe("--(smcf)");
    expectSubscriptions(tool$.subscriptions).toBe([]);
  }),
);

it(
  "B12: an abort stops the generation",
  drawn("abort", ["run", "generation"], ({ cold, expectObservable, expectSubscriptions }) => {
    const generation$ = cold("                             -w-------w", OUTPUT);
    const stop$ = cold("                                   -------x");
    expectObservable(run(only(port({ generate: () => generation$ })), { stop$ })).toBe("-(smt)-(A|)");
    expectSubscriptions(generation$.subscriptions).toBe("  ^------!");
  }),
);

it(
  "B12: an abort during one call does not wait for it, nor start the next",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const tool$ = cold("20ms (r|)", RESULT);
    const stop$ = cold("                             ----------x");
    const parts$ = run(only(port({ generate: () => cold("-(d|)", OUTPUT) })), { stop$, call: () => tool$ });
    expectObservable(parts$).toBe("                  -(smccf)--(A|)");
    expectSubscriptions(tool$.subscriptions).toBe("  -^--------!");
  }),
);

it(
  "B8: a nested run generates while the outer one waits for it",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const [outer$, inner$, after$] = [
      cold("--(c|)", OUTPUT),
      cold("8ms (t|)", OUTPUT),
      cold("--(t|)", OUTPUT),
    ];
    const providers = only(port({ generate: inTurn(outer$, inner$, after$) }));
    const call = () =>
      run(providers).pipe(
        last(),
        map(() => RESULT.r),
      );
    expectObservable(run(providers, { call })).toBe("    --(smcf)--r-(smtfF|)");
    expectSubscriptions(outer$.subscriptions).toBe("  ^-!");
    expectSubscriptions(inner$.subscriptions).toBe("  --^-------!");
    expectSubscriptions(after$.subscriptions).toBe("  ----------^-!");
  }),
);

it(
  "A15: the wait for the loop's code does not count",
  marbles(({ cold, expectObservable }) => {
    const providers = only(port({ generate: () => cold("--(t|)", OUTPUT) }));
    expectObservable(run(providers, { loop$: cold("8ms (l|)", LOOP), stepTimeoutMs: 3 })).toBe(
      "10ms (smtfF|)",
    );
  }),
);

it(
  "B12: an abort does not wait for the loop's code",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const loop$ = cold("                                                     ------(l|)", LOOP);
    expectObservable(run(only(port()), { loop$, stop$: cold("---x") })).toBe("---(A|)");
    expectSubscriptions(loop$.subscriptions).toBe("                          ^--!");
  }),
);

it(
  "B3: a loop that fails to load ends the run with one error",
  marbles(({ cold, expectObservable }) => {
    expectObservable(run(only(port()), { loop$: cold("--#") })).toBe("--(E|)");
  }),
);
