import { defer, filter, ignoreElements, mergeMap, of, take, tap } from "rxjs";
import { describe, expect, it } from "vitest";
import { ANSWERS, inTurn, marbles, port, system } from "./support";

const BUSY = expect.objectContaining({ message: expect.stringMatching(/^Error \[busy\]/) });

const answering = (cold, ...answers) => defer(inTurn(...answers.map((answer) => cold(answer, ANSWERS))));

describe("a change of model", () => {
  it(
    "A10: runs alone and detects again, and a download that was asked for later waits",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const [switch$, download$] = [cold("--|"), cold("-")];
      const { status$, lifecycle } = system(
        port({ availability$: answering(cold, "-(c|)", "--(n|)"), download$ }),
      );
      expectObservable(lifecycle.change(() => switch$)).toBe(" -----|");
      expectObservable(lifecycle.prepare$).toBe("");
      expectSubscriptions(switch$.subscriptions).toBe("        -^-!");
      expectSubscriptions(download$.subscriptions).toBe("      -----^");
      expectObservable(status$, "--^").toBe("                  --l--d");
    }),
  );

  it(
    "A10: waits for the change before it",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const [slow$, quick$] = [cold("---|"), cold("-|")];
      const { lifecycle } = system(port());
      expectObservable(lifecycle.change(() => slow$)).toBe("  ---|");
      expectObservable(lifecycle.change(() => quick$)).toBe(" ----|");
      expectSubscriptions(quick$.subscriptions).toBe("        ---^!");
    }),
  );

  it.each(["replying$", "prepare$"])("A10: is refused during %s", (work) =>
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const switch$ = cold("-|");
      const { lifecycle } = system(port({ availability$: of(ANSWERS.n), download$: cold("-") }));
      const change$ = lifecycle.change(() => switch$);
      expectObservable(lifecycle[work], "               ^--!").toBe("");
      expectObservable(change$, "-^").toBe("            -#", undefined, BUSY);
      expectObservable(change$, "----^").toBe("         -----|");
      expectSubscriptions(switch$.subscriptions).toBe(" ----^!");
    })(),
  );

  it(
    "A10: leaves the status alone when the model is unknown",
    marbles(({ expectObservable }) => {
      const { status$, detect$, lifecycle } = system(port());
      const unknown = new Error("No such model.");
      const change$ = lifecycle.change(() => {
        throw unknown;
      });
      expectObservable(detect$).toBe("");
      expectObservable(change$, "--^").toBe(" --#", undefined, unknown);
      expectObservable(status$, "-^").toBe("  -r");
    }),
  );

  it.each([
    ["loads", "--^", "-----|", "-^!", []],
    ["prefills", "----^", "-------|", "-^-!", "---^!"],
  ])("A18: cancels a warm-up as it %s", (_, begins, ends, loading, prefilling) =>
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const [load$, prefill$] = [cold("--|"), cold("-")];
      const { lifecycle } = system(port({ availability$: cold("-(c|)", ANSWERS), load$ }));
      expectObservable(lifecycle.warm(() => prefill$)).toBe(begins.replace("^", "|"));
      expectObservable(
        lifecycle.change(() => cold("--|")),
        begins,
      ).toBe(ends);
      expectSubscriptions(load$.subscriptions).toBe(loading);
      expectSubscriptions(prefill$.subscriptions).toBe(prefilling);
    })(),
  );
});

it.each([
  ["a model that has to be downloaded", "n"],
  ["a model that the page died with", "i"],
])("A7: a warm-up leaves alone %s", (_, answer) =>
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const work$ = cold("-");
    const { lifecycle } = system(
      port({ availability$: answering(cold, `-(${answer}|)`), load$: work$, download$: work$ }),
    );
    expectObservable(lifecycle.warm(() => work$)).toBe("-|");
    expectSubscriptions(work$.subscriptions).toBe([]);
  })(),
);

it(
  "A5: a change from outside replaces the detection under way, and the status stays until one ends",
  marbles(({ cold, hot, expectObservable, expectSubscriptions }) => {
    const [stale$, fresh$] = [cold("----(u|)", ANSWERS), cold("--(n|)", ANSWERS)];
    const availability$ = defer(inTurn(cold("-(c|)", ANSWERS), stale$, fresh$));
    const { status$, detect$ } = system(port({ availability$, changes$: hot("--x-x") }));
    expectObservable(detect$).toBe("");
    expectSubscriptions(stale$.subscriptions).toBe(" --^-!");
    expectSubscriptions(fresh$.subscriptions).toBe(" ----^-!");
    expectObservable(status$).toBe("                 lr----n");
  }),
);

it(
  "A7: a finished download drops the detection that began before its end",
  marbles(({ cold, hot, expectObservable, expectSubscriptions }) => {
    const stale$ = cold("----(n|)", ANSWERS);
    const availability$ = defer(inTurn(cold("-(n|)", ANSWERS), stale$));
    const { status$, lifecycle } = system(
      port({ availability$, changes$: hot("--x"), download$: cold("---|") }),
    );
    expectObservable(lifecycle.prepare$).toBe("      ----|");
    expectSubscriptions(stale$.subscriptions).toBe(" --^-!");
    expectObservable(status$).toBe("                 ld--(dr)");
  }),
);

it(
  "A8, A9: aborting prepare() leaves a load running for the run that also waits for it",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const load$ = cold("----|");
    const { lifecycle } = system(port({ availability$: answering(cold, "-(c|)"), load$ }));
    expectObservable(lifecycle.prepare$, "                              ^--!").toBe("");
    expectObservable(lifecycle.acquire().pipe(ignoreElements())).toBe(" -----|");
    expectSubscriptions(load$.subscriptions).toBe("                     -^---!");
  }),
);

it(
  "B1: a subscriber that starts a download does not reorder the status for the next subscriber",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const download$ = cold("-");
    const { status$, detect$, lifecycle } = system(
      port({ availability$: answering(cold, "-(n|)"), download$ }),
    );
    const eager$ = status$.pipe(
      filter((letter) => letter === "n"),
      take(1),
      mergeMap(() => lifecycle.prepare$),
    );
    expectObservable(detect$).toBe("");
    expectObservable(eager$).toBe("");
    expectSubscriptions(download$.subscriptions).toBe(" -^");
    expectObservable(status$).toBe("                    l(nd)");
  }),
);

it(
  "dispose ends the download, the watch for changes and the status",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const [download$, changes$] = [cold("-"), cold("-")];
    const { status$, store, lifecycle } = system(
      port({ availability$: answering(cold, "-(n|)"), download$, changes$ }),
    );
    const dispose$ = cold("---x").pipe(tap(() => store.dispatch({ type: "dispose" })));
    expectObservable(dispose$).toBe("                   ---x");
    expectObservable(lifecycle.prepare$).toBe("         ---|");
    expectSubscriptions(download$.subscriptions).toBe(" -^-!");
    expectSubscriptions(changes$.subscriptions).toBe("  ^--!");
    expectObservable(status$).toBe("                    ld-(u|)");
  }),
);
