import { transformersJS } from "@browser-ai/transformers-js";
import { jsonSchema, stepCountIs, streamText, tool } from "ai";
import { INSTRUCTIONS } from "../../demo/shop";
import { recordRun, recordTurn } from "../run";
import { openShop, taskNamed } from "../tasks";

async function load(threads, moves) {
  const worker = new Worker("/scripts/peer-worker.js", { type: "module" });
  worker.postMessage({ type: "benchmark", threads, moves });
  const model = transformersJS("peer-model", { worker, dtype: "q8", device: "wasm" });
  await model.createSessionWithProgress();
  return { worker, model };
}

async function answer({ worker, model }, messages, options) {
  const turn = recordTurn();
  worker.onmessage = ({ data: { prompt } }) => prompt && turn.prompt(prompt);
  const result = streamText({ model, instructions: INSTRUCTIONS, messages, temperature: 0, ...options });
  for await (const part of result.stream) {
    if (part.type === "text-delta") turn.text(part.text);
    if (part.type === "tool-call") turn.call({ name: part.toolName, input: part.input });
    if (part.type === "error" || part.type === "tool-error") throw part.error;
  }
  const ended = turn.end();
  messages.push(...(await result.responseMessages));
  return ended;
}

/** `script` holds the moves that answer each request. With none, the peer only loads. */
export function run(threads, { id, script, tools: descriptors }) {
  const task = taskNamed(id);
  const shop = openShop(task);
  const describe = ({ name, description, inputSchema }) =>
    tool({
      description,
      inputSchema: jsonSchema(inputSchema),
      execute: (input) => shop.call({ name, input }).content[0].text,
    });
  const tools = Object.fromEntries(descriptors.map((each) => [each.name, describe(each)]));
  const messages = (task.history ?? []).map(({ role, text }) => ({ role, content: text }));
  let peer;

  return recordRun(
    async () => (peer = await load(threads, script.flat())),
    async () => {
      const turns = [];
      for (const [at, moves] of script.entries()) {
        messages.push({ role: "user", content: task.requests[at].say });
        turns.push(await answer(peer, messages, { tools, stopWhen: stepCountIs(moves.length) }));
      }
      return turns;
    },
  );
}
