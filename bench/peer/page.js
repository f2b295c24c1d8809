import { transformersJS } from "@browser-ai/transformers-js";
import { jsonSchema, stepCountIs, streamText, tool } from "ai";
import { INSTRUCTIONS } from "../../demo/shop";
import { recordRun, recordTurn } from "../run";
import { openShop, taskNamed } from "../tasks";

function start({ dtype, threads }, moves) {
  const worker = new Worker("/scripts/peer-worker.js", { type: "module" });
  worker.postMessage({ type: "benchmark", threads, moves });
  return { worker, model: transformersJS("peer-model", { worker, dtype, device: "wasm" }) };
}

async function answer({ worker, model }, messages, options) {
  const turn = recordTurn();
  worker.onmessage = ({ data: { prompt } }) => prompt && turn.prompt(prompt.tokens, prompt.cached);
  const result = streamText({ model, instructions: INSTRUCTIONS, messages, temperature: 0, ...options });
  for await (const part of result.stream) {
    // The peer announces a call before its arguments are written, and gets the credit for that.
    if (part.type === "tool-input-start") turn.sawPart();
    if (part.type === "text-delta") turn.text(part.text);
    if (part.type === "tool-call") turn.call({ name: part.toolName, input: part.input });
    if (part.type === "error" || part.type === "tool-error") throw part.error;
  }
  const ended = turn.end();
  messages.push(...(await result.responseMessages));
  return ended;
}

/** Stores the model, then times a short prompt and reply with no tools. */
export async function probe(setup, { prompt, reply }) {
  const peer = start(setup, [{ text: reply }]);
  await peer.model.createSessionWithProgress();
  return answer(peer, [{ role: "user", content: prompt }]);
}

/** `script` holds the moves that answer each message, and `tools` those of every page that they visit. */
export async function run(setup, { id, script, tools: descriptors }) {
  const task = taskNamed(id);
  const shop = openShop(task);
  const describe = ({ name, description, inputSchema }) =>
    tool({
      description,
      inputSchema: jsonSchema(inputSchema),
      execute: (input) => shop.call({ name, input }).content[0].text,
    });
  const tools = Object.fromEntries(descriptors.map((each) => [each.name, describe(each)]));
  const thisPage = () => ({ activeTools: shop.tools().map(({ name }) => name) });
  const prepareStep = setup.offer === "page by page" ? thisPage : undefined;
  const messages = (task.history ?? []).map(({ role, text }) => ({ role, content: text }));
  let peer;

  async function answerAll() {
    const turns = [];
    for (const [at, content] of task.say.entries()) {
      messages.push({ role: "user", content });
      turns.push(
        await answer(peer, messages, { tools, prepareStep, stopWhen: stepCountIs(script[at].length) }),
      );
    }
    return turns;
  }
  const noneInTime = () => new Promise((resolve) => setup.limitMs && setTimeout(resolve, setup.limitMs, []));

  return recordRun(
    () => (peer = start(setup, script.flat())).model.createSessionWithProgress(),
    () => Promise.race([answerAll(), noneInTime()]),
  );
}
