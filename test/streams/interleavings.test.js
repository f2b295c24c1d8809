import fc from "fast-check";
import { Subject } from "rxjs";
import { expect, it } from "vitest";
import { adapterOn, ask, CACHED, call, collect, deferred, ok, settle, tool } from "../contract/support";

/** Providers and a page whose every answer waits in `pending` until the test lets it succeed or fail. */
function createWorld(states) {
  const world = { pending: [], controllers: [], work: [], faults: [], consented: false };
  const later = (finish, signal, provider) => {
    const job = { ...deferred(), finish, signal, provider };
    world.pending.push(job);
    return job.promise;
  };
  const isWorking = (provider) =>
    world.pending.some((job) => job.provider === provider && job.signal?.aborted === false);

  world.providers = states.map((now, at) => {
    const provider = {
      id: `p${at}`,
      label: "P",
      now,
      inUse: false,
      changes$: new Subject(),
      availability: async () => provider.now,
      models: () => [{ id: "m" }],
      selectModel() {
        if (isWorking(provider)) world.faults.push("switched while working");
        provider.now = CACHED;
      },
      prepare(report, signal) {
        if (!world.consented) world.faults.push("downloaded without consent");
        return provider.load(report, signal);
      },
      load: (_, signal) => later(() => void (provider.now = { state: "available" }), signal, provider),
      generate({ messages, signal, onToken }) {
        if (isWorking(provider)) world.faults.push("overlapped");
        provider.inUse = true;
        onToken("So.");
        return later(() => ({ text: messages.length < 4 ? `So.${call("add")}` : "So." }), signal, provider);
      },
      idle: () => (provider.inUse = false),
    };
    return provider;
  });

  const adapter = (world.adapter = adapterOn(world.providers));
  const signal = () => world.controllers[world.controllers.push(new AbortController()) - 1].signal;
  const expected = (error) =>
    /busy|couldn't load|Broke|no model/.test(error.message) || world.faults.push(error);

  function request() {
    const made = ask("Hi", { tools: [tool("add")], signal: signal() });
    made.respond = () => {
      if (made.signal.aborted || made.left || made.ran.length > 1)
        world.faults.push("ran a tool that it should not");
      return later(() => ok(""));
    };
    return made;
  }

  const take = (n) => world.pending.splice(n % (world.pending.length || 1), 1)[0];
  world.actions = {
    run: () => world.work.push(collect(adapter.run(request()))),
    leave(n) {
      const made = request();
      const read = async () => {
        for await (const part of adapter.run(made))
          if ((made.left = n-- === 0 || part.type === "finish")) break;
      };
      world.work.push(read());
    },
    prepare: () => ((world.consented = true), world.work.push(adapter.prepare(signal()).catch(expected))),
    warm: () => world.work.push(adapter.warm({ tools: [] })),
    select: () => world.work.push(adapter.selectModel("m").catch(expected)),
    abort: (n) => world.controllers[n % world.controllers.length]?.abort(),
    change: (n) => world.providers[n % 2].changes$.next(),
    succeed(n) {
      const job = take(n);
      job?.resolve(job.finish());
    },
    fail: (n) => take(n)?.reject(new Error("Failed.")),
    snap(n) {
      const job = take(n);
      if (job?.provider) job.provider.broken = "Broke.";
      job?.reject(new Error("Broke."));
    },
  };
  return world;
}

const state = fc.constantFrom({ state: "available" }, CACHED, { state: "needs-download" });
const action = fc.constantFrom(
  "run",
  "leave",
  "prepare",
  "warm",
  "select",
  "abort",
  "change",
  "succeed",
  "succeed",
  "succeed",
  "fail",
  "snap",
);
const moves = fc.array(fc.tuple(action, fc.nat(7), fc.boolean()), { maxLength: 30, size: "max" });

it("A7, B3, B4, B8, B12: any interleaving keeps the invariants, comes to rest and leaks nothing", async () => {
  const property = fc.asyncProperty(fc.tuple(state, state), moves, async (states, steps) => {
    const { adapter, actions, pending, providers, work, faults } = createWorld(states);
    actions.warm();
    for (const [name, n, wait] of steps) {
      actions[name](n);
      if (wait) await settle();
    }
    for (await settle(); pending.length > 0; await settle()) actions.succeed(0);
    await Promise.all(work);

    expect(faults).toEqual([]);
    expect(["loading", "downloading"]).not.toContain(adapter.status().state);
    expect(providers.some(({ inUse }) => inUse)).toBe(false);
    await adapter.selectModel("m").catch(({ message }) => expect(message).not.toContain("busy"));
    adapter.dispose();
    expect(providers.some(({ changes$ }) => changes$.observed)).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
