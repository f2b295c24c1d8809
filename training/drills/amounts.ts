import type { Random } from "../../src/cli/tune/random";
import { at } from "./figures";
import { oneOf, phrase, type Phrase, type Voice } from "./language";
import { call, stems, type Extra, type Site } from "./site";

const NUMBERS = phrase(
  "one two three four five",
  "uno dos tres cuatro cinco",
  "eins zwei drei vier fünf",
  "un deux trois quatre cinq",
);
const MORE = phrase(
  "{n} more of {it}|add another {n} to {it}|bump {it} up by {n}|I need {n} extra of {it}",
  "{n} más de {it}",
  "{n} mehr von {it}",
  "{n} de plus pour {it}",
);
const FEWER = phrase(
  "{n} fewer of {it}|take {n} off {it}|reduce {it} by {n}",
  "{n} menos de {it}",
  "{n} weniger von {it}",
  "{n} de moins pour {it}",
);
const DOUBLE = phrase("double {it}|twice as many of {it}", "duplica {it}", "verdopple {it}", "double {it}");
const HALVE = phrase(
  "halve {it}|cut {it} by half",
  "reduce {it} a la mitad",
  "halbiere {it}",
  "divise {it} par deux",
);
const EXACTLY = phrase(
  "change {it} to {n}|just set {it} to {n}",
  "deja {it} en {n}",
  "setze {it} auf {n}",
  "mets {it} à {n}",
);
const THAT = phrase("that|that one", "eso", "das", "cet article");
const NOW = phrase(
  "{name} is now at {n}|you now have {n} for {name}",
  "{name} queda en {n}",
  "{name} steht jetzt auf {n}",
  "{name} est maintenant à {n}",
);
const CAPPED = phrase(
  "{name} only went up to {n}, which is the limit",
  "{name} solo llega a {n}, que es el límite",
  "{name} ging nur bis {n}, das ist das Limit",
  "{name} s'arrête à {n}, c'est la limite",
);

function change(random: Random, voice: Voice, current: number): { words: Phrase; n: string; wanted: number } {
  const step = random.between(1, 5);
  const n = random.chance(0.65) ? at(voice.say(NUMBERS).split(" "), step - 1) : String(step);
  const options: [Phrase, number][] = [
    [MORE, current + step],
    [MORE, current + step],
    [FEWER, current - step],
    [FEWER, current - step],
    [DOUBLE, current * 2],
    [HALVE, current / 2],
    // The contrast: not every number is a difference.
    [EXACTLY, step],
  ];
  const [words, wanted] = random.pick(
    options.filter(([, to]) => Number.isInteger(to) && to > 0 && to !== current),
  );
  return { words, n, wanted };
}

/** Changes given against a quantity that must be read first, and then remembered. */
export function amounts(site: Site): Extra {
  const { random, toolName } = site;
  const place = oneOf(random, "basket|order|cart");
  const key = oneOf(random, "qty|quantity|count");
  const reader = toolName("view|get|read", place);
  const setter = toolName("set|update", "quantity|line");
  const json = random.chance(0.5);
  return {
    tools: [
      `read ${reader}: The ${place} and its quantities.`,
      `write ${setter}: Set a line's quantity.\n  line: string\n  ${key}: integer New total`,
    ],
    chat(voice) {
      const ids = site.ids(random.between(2, 4));
      const items = stems(random, ids.length, false).map((name, index) => ({
        line: at(ids, index),
        name,
        n: random.between(1, 14),
      }));
      const shown = json
        ? JSON.stringify(items.map(({ line, name, n }) => ({ line, name, [key]: n })))
        : items.map(({ line, name, n }) => `${n} x ${name} (line ${line})`).join("\\n");
      const lines: string[] = [];
      let previous = "";
      for (let turn = 0; turn < 3; turn++) {
        const item = random.pick(items);
        const { words, n, wanted } = change(random, voice, item.n);
        const it = previous === item.line && voice.language !== "de" ? voice.say(THAT) : item.name;
        lines.push(voice.visitor(voice.say(words, { n, it })));
        if (turn === 0) lines.push(call(reader, {}), `R: ${shown}`);
        lines.push(call(setter, { line: item.line, [key]: wanted }));
        // A result that falls short teaches the reply to follow the result, not the request.
        if (turn === 2 && wanted > item.n + 1 && random.chance(0.5)) {
          const limit = random.between(item.n + 1, wanted - 1);
          lines.push(
            `R: Limit reached. Set to ${limit}.`,
            voice.reply(CAPPED, { name: item.name, n: limit }),
          );
        } else if (turn < 2) {
          lines.push(
            `R: ${json ? JSON.stringify({ [key]: wanted }) : "Updated."}`,
            voice.reply(NOW, { name: item.name, n: wanted }),
          );
        }
        item.n = wanted;
        previous = item.line;
      }
      return lines;
    },
  };
}
