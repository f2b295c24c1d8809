import { writeCall } from "../../../src/agent/markup";
import { weighWords } from "../../../src/engine/guide/lexicon";
import { mentionsIn } from "../../../src/engine/guide/mentions";
import { profilesOf } from "../../../src/engine/guide/profile";
import { situationOf } from "../../../src/engine/guide/situation";
import { vocabulary } from "../../support/qwen3-vocabulary";

export const text = { type: "string" };

export const tool = (name, description, required = {}, { optional, ...annotations } = {}) => ({
  name,
  description,
  annotations,
  parameters: { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) },
});

export const TOOLS = [
  tool("find_plants", "Search the garden.", { query: text }, { readOnlyHint: true }),
  tool(
    "water_plant",
    "Water one plant.",
    { plant_id: { ...text, description: "From find_plants" } },
    { optional: { litres: { type: "number" }, warm: { type: "boolean" } } },
  ),
  tool("rename_garden", "Change the garden's name.", { name: text }),
  tool("set_units", "Choose the units.", { units: { enum: ["metric", "imperial"] } }),
  tool("uproot_garden", "Remove every plant.", {}, { destructiveHint: true }),
];
export const FOUND = '[{"id":"p-17","name":"Fern"},{"id":"p-42","name":"Lemon tree"}]';

export const user = (content) => ({ role: "user", content });
export const called = (name, values, result) => [
  { role: "assistant", content: writeCall({ name, arguments: values }) },
  { role: "tool", content: result },
];

/** `topics` are the words that the model finds likely. */
export function evidenceFor(messages, { topics = [], question = -2, tools = TOOLS, system = "" } = {}) {
  const prompt = { system, tools, messages };
  const situation = situationOf(prompt);
  return {
    system,
    situation,
    english: situation.request,
    foreign: false,
    impression: { question, topic: (word) => (topics.includes(word) ? 7 : -3) },
    profiles: profilesOf(prompt),
    words: weighWords(vocabulary, situation.request),
    earlier: weighWords(vocabulary, situation.previous?.request ?? ""),
    mentions: mentionsIn(situation.request),
  };
}
