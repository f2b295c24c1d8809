import { tasks as heldOut } from "../../demo/requests/held-out";
import { tasks as practice } from "../../demo/requests/practice";
import { tasks as shoppers } from "../../demo/requests/shoppers";
import { withDemo } from "./browser";
import { loadModel, play } from "./visitor";

const set = process.argv[2];
if (set !== "practice" && set !== "shoppers" && set !== "held-out") {
  console.error("Usage: npm run bench:demo -- practice|shoppers|held-out");
  process.exit(2);
}
const tasks = { practice, shoppers, "held-out": heldOut }[set];

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

await withDemo(async (page) => {
  await loadModel(page);
  let passes = 0;
  let totalMs = 0;
  for (const task of tasks) {
    const { passed, ms, calls, replies, errors } = await play(page, task);
    passes += Number(passed);
    totalMs += ms;
    console.log(`${passed ? "pass" : "FAIL"}  ${task.id.padEnd(16)}${seconds(ms).padStart(8)}`);
    // What was said in a held-out request is never shown, so that nobody trains for it.
    const details: Record<string, readonly string[]> =
      !passed && set !== "held-out" ? { said: task.say, calls, replies, errors } : { errors };
    for (const [label, texts] of Object.entries(details)) {
      if (texts.length > 0) console.log(`      ${label}: ${texts.join(" | ").replaceAll("\n", " ")}`);
    }
  }
  const share = Math.round((100 * passes) / tasks.length);
  console.log(`\n${passes} of ${tasks.length} ${set} requests passed (${share}%).`);
  console.log(`They took ${seconds(totalMs)}, or ${seconds(totalMs / tasks.length)} each.`);
  console.log("The requests are model-written and model-labelled.");
});
