// The command as a process of its own, on a model that only says which process it is and how many cores it got.
import { runProcess } from "../../src/cli/run";

await runProcess(({ model, threads }) => ({
  id: "scripted",
  label: "Scripted",
  availability: async () =>
    model === "missing" ? { state: "unavailable", reason: "No such model." } : { state: "available" },
  prepare: async () => {},
  generate: async () => ({ text: `${process.pid} ${threads}` }),
}));
