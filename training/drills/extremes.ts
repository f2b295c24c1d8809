import { at, figures } from "./figures";
import { phrase, type Voice } from "./language";
import { QUALITIES } from "./qualities";
import { stems, type Site } from "./site";

const FIRST = phrase(
  "the {most} {noun}|the {most} of the {plural}|whichever {noun} is the {most}",
  "la opción {most} en {plural}",
  "die {most} Option ({plural})",
  "l'option {most} parmi les {plural}",
);
const LATER = phrase(
  "the {most} one|the {most}",
  "la {most}|la opción {most}",
  "die {most} Option",
  "l'option {most}",
);
const ASK_FIRST = phrase(
  "which {noun} is the {most}?|what's your {most} {noun}?|{most} {noun}?|I'm comparing {plural}, which is the {most}?",
  "{plural}: ¿cuál es la opción {most}?",
  "{plural}: was ist die {most} Option?",
  "{plural} : quelle est l'option {most} ?",
);
const ASK_LATER = phrase(
  "and the {most}?|which is the {most}?|what about the {most} one?|{most}?",
  "¿y la {most}?|¿cuál es la {most}?",
  "und die {most}?|welche ist die {most}?",
  "et {most} ?|laquelle est {most} ?",
);
const ANSWER = phrase(
  "{name} is the {most}, at {figure}|the {most} is {name} ({figure})|{name}, at {figure}",
  "la opción {most} es {name} ({figure})",
  "die {most} Option ist {name} ({figure})",
  "l'option {most} est {name} ({figure})",
);

/** One list, then several requests for its highest or lowest record. */
export function extremes(site: Site, voice: Voice): string[] {
  const { random, subject } = site;
  const count = random.pick([3, 4, 4, 5, 5, 6, 7]);
  const ids = site.ids(count);
  const others = random.shuffled(subject.fields.slice(1));
  const fields = random.chance(0.75) ? [at(subject.fields, 0), at(others, 0)] : others;
  const columns = random
    .shuffled(fields)
    .map((field) => ({ field, cells: figures(random, field, site.spelling, count) }));
  const suffixed = random.chance(0.4);
  const rows = stems(random, count, false).map((stem, index) => ({
    id: at(ids, index),
    name: suffixed ? `${stem} ${random.pick(subject.variants)}` : stem,
    fields: Object.fromEntries(columns.map(({ field, cells }) => [field.key, at(cells, index).text])),
  }));
  const ends = columns.flatMap((column) => (["low", "high"] as const).map((end) => ({ ...column, end })));
  const asked = random.shuffled(ends).slice(0, random.between(3, 4));
  const used = new Set<string>();

  return asked.flatMap(({ field, cells, end }, turn) => {
    const values = cells.map((cell) => cell.value);
    const index = values.indexOf(end === "low" ? Math.min(...values) : Math.max(...values));
    const row = at(rows, index);
    const most = voice.say(QUALITIES[field.quality][end]);
    const gaps = {
      most,
      noun: subject.noun,
      plural: voice.say(subject.plural),
      name: row.name,
      figure: at(cells, index).text,
    };
    const lookup = turn === 0 ? site.list(rows) : [];
    // Nobody wants the worst rated, and nothing is done to a record twice.
    const unwanted = used.has(row.id) || (field.quality === "rating" && end === "low");
    if (unwanted || random.chance(0.45)) {
      return [
        voice.visitor(voice.say(turn === 0 ? ASK_FIRST : ASK_LATER, gaps)),
        ...lookup,
        voice.reply(ANSWER, gaps),
      ];
    }
    used.add(row.id);
    const request = voice.say(site.write.request, { it: voice.say(turn === 0 ? FIRST : LATER, gaps) });
    const action = site.act(site.write, row);
    // The last result and reply hold no decision, so they are not worth their tokens.
    const rest =
      turn === asked.length - 1
        ? action.slice(0, 1)
        : [...action, voice.reply(site.write.reply, { name: `${row.name} (${gaps.figure})` })];
    return [voice.visitor(request), ...lookup, ...rest];
  });
}
