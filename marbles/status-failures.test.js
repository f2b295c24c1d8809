import { defer, map, tap } from "rxjs";
import { describe, expect, it } from "vitest";
import { ANSWERS, inTurn, marbles, OUTPUT, port, run, system } from "./support";

const PROGRESS = { p: { progress: 0.5 }, e: { progress: 1 } };
const FAULT = new Error("Unreadable.");
const FAILED = expect.objectContaining({ message: "The model couldn't load: Unreadable." });

/** The first detection gets `first` after 1 ms, and the second gets `second` after 3 ms. */
const twoChecks = (cold, first, second) =>
  defer(inTurn(cold(`-(${first}|)`, ANSWERS), cold(`---(${second}|)`, ANSWERS)));

/** A port whose provider is broken once its `member` stream has failed. */
function breaking(availability$, member, failing$) {
  const made = port({
    availability$,
    [member]: failing$.pipe(tap({ error: () => (made.provider.broken = "No GPU.") })),
  });
  return made;
}

describe("a load that fails", () => {
  it.each([
    ["an error, if the model is still stored", "c", "e"],
    ["the download, if the model is gone", "n", "n"],
  ])("A11: waits for a detection, and then shows %s", (_, second, shown) =>
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const load$ = cold("--#", {}, FAULT);
      const { status$, lifecycle } = system(port({ availability$: twoChecks(cold, "c", second), load$ }));
      expectObservable(lifecycle.acquire()).toBe("    ------#", undefined, FAILED);
      expectSubscriptions(load$.subscriptions).toBe(" -^-!");
      expectObservable(status$).toBe(`                ll----${shown}`);
    })(),
  );

  it(
    "A12: hands over to the next stored model, for the same run",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const [failing$, load$] = [cold("--#", {}, FAULT), cold("--|")];
      const { lifecycle } = system(
        breaking(twoChecks(cold, "c", "u"), "load$", failing$),
        port({ availability$: cold("(c|)", ANSWERS), load$, generate: () => cold("-(t|)", OUTPUT) }),
      );
      expectObservable(run(lifecycle)).toBe("            ---------(smtfF|)");
      expectSubscriptions(failing$.subscriptions).toBe(" -^-!");
      expectSubscriptions(load$.subscriptions).toBe("    ------^-!");
    }),
  );

  it(
    "A7, A12: gives a reply, and starts no download, when the next provider needs one",
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const download$ = cold("-");
      const { status$, lifecycle } = system(
        breaking(twoChecks(cold, "c", "u"), "load$", cold("--#", {}, FAULT)),
        port({ availability$: cold("(n|)", ANSWERS), download$ }),
      );
      const reply$ = lifecycle.acquire().pipe(map(({ reply }) => reply.code));
      expectObservable(reply$).toBe("  ------(d|)", { d: "status.download-instead" });
      expectObservable(status$).toBe(" ll----n");
      expectSubscriptions(download$.subscriptions).toBe([]);
    }),
  );
});

describe("a download that fails while a detection is under way", () => {
  it.each([
    ["part of the way is an error at once", "p", "-----#", "ldd--e"],
    ["after its last byte waits, and shows the new offer", "e", "------#", "ldd---n"],
  ])("A8: %s", (_, progress, prepared, shown) =>
    marbles(({ cold, hot, expectObservable, expectSubscriptions }) => {
      const download$ = cold(`-${progress}--#`, PROGRESS, FAULT);
      const { status$, lifecycle } = system(
        port({ availability$: twoChecks(cold, "n", "o"), changes$: hot("---x"), download$ }),
      );
      expectObservable(lifecycle.prepare$).toBe(prepared, undefined, FAILED);
      expectSubscriptions(download$.subscriptions).toBe("-^---!");
      expectObservable(status$).toBe(shown);
    })(),
  );
});

it(
  "A8, A12: prepare() resolves when its provider breaks and another is ready",
  marbles(({ cold, expectObservable }) => {
    const { status$, lifecycle } = system(
      breaking(twoChecks(cold, "n", "u"), "download$", cold("--#", {}, FAULT)),
      port({}, { onDevice: false }),
    );
    expectObservable(lifecycle.prepare$).toBe(" ------|");
    expectObservable(status$).toBe("            ld----r");
  }),
);

it(
  "A5, A7: prepare() rejects with the reason when nothing can run",
  marbles(({ cold, expectObservable }) => {
    const { status$, lifecycle } = system(port({ availability$: cold("-(u|)", ANSWERS) }));
    expectObservable(lifecycle.prepare$).toBe(" -#", undefined, new Error("No."));
    expectObservable(status$).toBe("            lu");
  }),
);
