import { defer, throwError } from "rxjs";
import { describe, it } from "vitest";
import { WordedError } from "../src/shared/wording";
import { ANSWERS, drawn, port, inTurn, marbles, OUTPUT, run, system } from "./support";

const PROGRESS = { p: { progress: 0.5 } };

describe("detection", () => {
  it(
    "A4, A5: begins when asked, and waits for every answer that could matter",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const first$ = cold("  --(n|)", ANSWERS);
      const second$ = cold(" -----(c|)", ANSWERS);
      const { status$, detect$ } = system(port({ availability$: first$ }), port({ availability$: second$ }));
      expectObservable(detect$, "                       --^").toBe("");
      expectSubscriptions(first$.subscriptions).toBe("  --^-!");
      expectSubscriptions(second$.subscriptions).toBe(" --^----!");
      expectObservable(status$).toBe("                  l------r");
    }),
  );

  it(
    "A5: does not wait for a later provider once an earlier one is available",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const slow$ = cold("-");
      const { status$, detect$ } = system(
        port({ availability$: cold("--(a|)", ANSWERS) }),
        port({ availability$: slow$ }),
      );
      expectObservable(detect$).toBe("");
      expectSubscriptions(slow$.subscriptions).toBe(" ^-!");
      expectObservable(status$).toBe("                l-r");
    }),
  );

  it(
    "A5: gives up on a check that never answers",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const silent$ = cold("-");
      const { status$, detect$ } = system(port({ availability$: silent$ }), port());
      expectObservable(detect$).toBe("");
      expectSubscriptions(silent$.subscriptions).toBe(" ^ 9999ms !");
      expectObservable(status$).toBe("                  l 9999ms r");
    }),
  );
});

describe("a download", () => {
  const needing = (cold, download$) => system(port({ availability$: cold("-(n|)", ANSWERS), download$ }));

  it(
    "A7: waits for consent, and is shared",
    drawn(
      "download",
      [null, "prepare() at 4", "prepare() at 7", "download", "status"],
      ({ cold, expectObservable, expectSubscriptions }) => {
        const download$ = cold("--p--|", PROGRESS);
        const { status$, detect$, lifecycle } = needing(cold, download$);
        expectObservable(detect$).toBe("");
        expectObservable(lifecycle.prepare$, "               ----^").toBe("9ms |");
        expectObservable(lifecycle.prepare$, "               -------^").toBe("9ms |");
        expectSubscriptions(download$.subscriptions).toBe("  ----^----!");
        expectObservable(status$).toBe("                     ln--d-d--(dr)");
      },
    ),
  );

  it(
    "A8: is cancelled for all when one leaves, and the status goes back",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const download$ = cold("--p-----|", PROGRESS);
      const { status$, lifecycle } = needing(cold, download$);
      expectObservable(lifecycle.prepare$).toBe("          -----|");
      expectObservable(lifecycle.prepare$, "               --^--!").toBe("");
      expectSubscriptions(download$.subscriptions).toBe("  -^---!");
      expectObservable(status$, "--^").toBe("              --dd-n");
    }),
  );

  it(
    "A8: fails into the error status, and starts afresh",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const download$ = cold("--#", PROGRESS, new Error("Offline."));
      const { status$, detect$, lifecycle } = needing(cold, download$);
      const error = new WordedError(
        { code: "status.load-failed", values: { cause: "Offline." } },
        { cause: new Error("Offline.") },
      );
      expectObservable(detect$).toBe("");
      expectObservable(lifecycle.prepare$, "--^").toBe("     ----#", undefined, error);
      expectObservable(lifecycle.prepare$, "------^").toBe(" --------#", undefined, error);
      expectSubscriptions(download$.subscriptions).toBe([" --^-!", "------^-!"]);
      expectObservable(status$).toBe("                       lnd-e-d-e");
    }),
  );
});

describe("a stored model", () => {
  it(
    "A9, A15: loads on the first run, outside the step's limit",
    drawn(
      "stored",
      [null, "run, from 3", "load", "generation", "status"],
      ({ cold, expectObservable, expectSubscriptions }) => {
        const load$ = cold("--p---|", PROGRESS);
        const generation$ = cold("--(t|)", OUTPUT);
        const { status$, detect$, lifecycle } = system(
          port({ availability$: cold("-(c|)", ANSWERS), load$, generate: () => generation$ }),
        );
        expectObservable(detect$).toBe("");
        expectObservable(run(lifecycle, { stepTimeoutMs: 3 }), "---^").toBe("11ms (smtfF|)");
        expectSubscriptions(load$.subscriptions).toBe("        ---^-----!");
        expectSubscriptions(generation$.subscriptions).toBe("  ---------^-!");
        expectObservable(status$).toBe("                       lr-l-l---(lr)");
      },
    ),
  );

  it(
    "B12: stops loading when the last run that waits for it is aborted",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const load$ = cold("-");
      const { lifecycle } = system(port({ availability$: cold("-(c|)", ANSWERS), load$ }));
      expectObservable(run(lifecycle, { stop$: cold("---x") })).toBe("   ---(A|)");
      expectObservable(run(lifecycle, { stop$: cold("-----x") })).toBe(" -----(A|)");
      expectSubscriptions(load$.subscriptions).toBe("                    -^---!");
    }),
  );

  it(
    "A11: gives up on a load that makes no progress",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const load$ = cold("-");
      const { lifecycle } = system(port({ availability$: cold("(c|)", ANSWERS), load$ }));
      expectObservable(run(lifecycle)).toBe("5m (E|)");
      expectSubscriptions(load$.subscriptions).toBe("^ 299999ms !");
    }),
  );
});

it(
  "A12, A14: when a provider breaks, the next one answers, and no empty step is left",
  marbles(({ cold, expectObservable, expectSubscriptions }) => {
    const breaking = port({
      availability$: defer(inTurn(cold("-(a|)", ANSWERS), cold("-(u|)", ANSWERS))),
      generate: () => throwError(() => new Error((breaking.provider.broken = "No GPU."))),
    });
    const load$ = cold("---|");
    const generation$ = cold("--(t|)", OUTPUT);
    const next = port({ availability$: cold("--(c|)", ANSWERS), load$, generate: () => generation$ });
    expectObservable(run(system(breaking, next).lifecycle)).toBe(" --------(smtfF|)");
    expectSubscriptions(load$.subscriptions).toBe("                ---^--!");
    expectSubscriptions(generation$.subscriptions).toBe("          ------^-!");
  }),
);
