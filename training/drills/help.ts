import { at, distinct } from "./figures";
import { capital, oneOf, phrase } from "./language";
import { CASES, RULES } from "./rules";
import { call, type Extra, type Site } from "./site";

const AND = phrase("and {case}?|what about {case}?", "¿y {case}?", "und {case}?", "et {case} ?");

/** Rules crossed with cases, so that each wanted figure has neighbours that match half the question. */
export function help({ random, toolName, spelling }: Site): Extra {
  const tool = toolName("get|read|show", "help|terms|policy|faq|rules");
  const money = spelling.money === "#" ? "$#" : spelling.money;
  return {
    tools: [`read ${tool}: ${oneOf(random, "Fees and deadlines.|Terms and charges.|The help page.")}`],
    chat(voice) {
      const [ruleCount, caseCount] = random.pick<[number, number]>([
        [3, 2],
        [2, 3],
        [4, 2],
        [3, 3],
        [5, 2],
      ]);
      const cases = random.shuffled(random.pick(CASES)).slice(0, caseCount);
      const facts = random
        .shuffled(RULES)
        .slice(0, ruleCount)
        .flatMap((rule) =>
          distinct(caseCount, () => String(random.between(...rule.range))).map((n, index) => ({
            rule,
            when: at(cases, index),
            n: rule.money ? money.replace("#", n) : n,
          })),
        );
      const sentences = (random.chance(0.5) ? random.shuffled(facts) : facts).map(
        ({ rule, when, n }) =>
          `${capital(
            oneOf(random, rule.text)
              .replace("{case}", when.en)
              .replace("{n}", () => n),
          )}.`,
      );
      const asked = random.shuffled(facts).slice(0, random.between(3, 4));
      return asked.flatMap(({ rule, when, n }, turn) => {
        const gaps = { n, case: voice.say(when) };
        return [
          voice.visitor(voice.say(asked[turn - 1]?.rule === rule ? AND : rule.question, gaps)),
          ...(turn === 0 ? [call(tool, {}), `R: ${sentences.join(" ")}`] : []),
          voice.reply(rule.answer, gaps),
        ];
      });
    },
  };
}
