import { readFileSync } from "node:fs";
import { join } from "node:path";
import { numbersPrompt } from "../../agent/guards/figures";
import type { Vocabulary } from "../../engine/vocabulary";
import { examplesOf, groupsOfSize, type Group } from "./examples";
import { PACKAGE_ROOT } from "./python";
import type { Random } from "./random";

const LINES_A_GROUP = 12;

/** The side question that the check on figures asks, from the package's lines of `message => answer`. */
export function numberGroups(random: Random, vocabulary: Vocabulary): Group[] {
  const lines = readFileSync(join(PACKAGE_ROOT, "training", "numbers.txt"), "utf8")
    .trim()
    .split(/\r?\n/);
  const examples = random.shuffled(lines).flatMap((line) => {
    const [message = "", answer = ""] = line.split(" => ");
    return examplesOf([{ prompt: numbersPrompt(message), answer }], undefined, vocabulary);
  });
  return groupsOfSize(examples, LINES_A_GROUP);
}
