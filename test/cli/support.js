import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { writeCall } from "../../src/shared/call-syntax";
import { runCommand } from "../../src/cli/run";

export async function scratch() {
  const folder = await mkdtemp(join(tmpdir(), "local-agent-node-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

export async function fileOf(content, name = "cases.jsonl") {
  const path = join(await scratch(), name);
  await writeFile(path, content);
  return path;
}

export const lines = (...items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");

export const call = (name, values = {}) => writeCall({ name, arguments: values });

/** Runs the command on a model that gives `answers` in turn, a word at a time. */
export async function evaluate(args, answers = []) {
  const run = { out: "", err: "", prompts: [] };
  const provider = {
    id: "scripted",
    label: "Scripted",
    availability: async () => ({ state: "available" }),
    prepare: async () => {},
    async generate({ onToken, ...prompt }) {
      const text = answers[run.prompts.push(prompt) - 1] ?? "Done.";
      for (const word of text.split(/(?= )/)) onToken(word);
      return { text };
    },
  };
  run.status = await runCommand(["eval", "--model", "scripted", ...args], {
    createProvider: () => provider,
    print: (text) => (run.out += text),
    tell: (text) => (run.err += `${text}\n`),
  });
  return { ...run, ...(args.includes("--json") && run.out && JSON.parse(run.out)) };
}
