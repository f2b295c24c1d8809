import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dayPrompt } from "../../agent/guards/dates";
import { numbersPrompt } from "../../agent/guards/figures";
import type { Vocabulary } from "../../engine/vocabulary";
import { examplesOf, groupsOfSize, type Group } from "./examples";
import { PACKAGE_ROOT } from "./python";
import type { Random } from "./random";

const LINES_A_GROUP = 12;
const PROMPTS = { "numbers.txt": numbersPrompt, "days.txt": dayPrompt };

/** The side questions that the guards ask about a message, from the package's lines of `message => answer`. */
export const questionGroups = (random: Random, vocabulary: Vocabulary): Group[] =>
  Object.entries(PROMPTS).flatMap(([file, promptFor]) => {
    const lines = readFileSync(join(PACKAGE_ROOT, "training", file), "utf8")
      .trim()
      .split(/\r?\n/);
    const examples = random.shuffled(lines).flatMap((line) => {
      const [message = "", answer = ""] = line.split(" => ");
      return examplesOf([{ prompt: promptFor(message), answer }], undefined, vocabulary);
    });
    return groupsOfSize(examples, LINES_A_GROUP);
  });
