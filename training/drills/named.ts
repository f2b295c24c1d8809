import type { Action } from "./actions";
import { at, figures } from "./figures";
import { phrase, type Voice } from "./language";
import type { Row } from "./layouts";
import { QUALITIES } from "./qualities";
import { stems, type Site } from "./site";
import { TRAITS } from "./subjects";

const FULL_NAME = phrase(
  "the {name} {noun}|{noun} {name}",
  "{name} ({plural})",
  "{name} ({plural})",
  "{name} ({plural})",
);
const BY_TRAIT = {
  colour: phrase(
    "the {value} one|the one in {value}",
    "la opción en «{value}»",
    "die Option in „{value}“",
    "l'option en « {value} »",
  ),
  town: phrase("the {value} one", "la opción de {value}", "die Option mit {value}", "l'option de {value}"),
  host: phrase(
    "{value}'s one|the one by {value}",
    "la opción de {value}",
    "die Option von {value}",
    "l'option de {value}",
  ),
};
const BY_FIGURE = phrase(
  "the {value} one|the one listed at {value}",
  "la opción de {value}",
  "die Option mit {value}",
  "l'option à {value}",
);
const OTHER = phrase(
  "the other {stem}|the other {stem} one",
  "la otra opción {stem}",
  "die andere Option von {stem}",
  "l'autre {stem}",
);
const SAME = phrase(
  "same for {it}|and {it}|{it} too",
  "lo mismo con {it}|y también {it}",
  "dasselbe für {it}|und auch {it}",
  "pareil pour {it}|et aussi {it}",
);
const FACT = phrase(
  "{name} is listed at {figure}|for {name} it's {figure}",
  "para {name}: {figure}",
  "bei {name}: {figure}",
  "pour {name} : {figure}",
);
const ABSENT = phrase(
  "I can't find {name}, so I changed nothing|{name} isn't listed, so I did nothing",
  "no encuentro {name}, así que no he cambiado nada",
  "{name} finde ich nicht, daher habe ich nichts geändert",
  "je ne trouve pas {name}, donc je n'ai rien changé",
);

/** One list of near-duplicates, then requests that each mean exactly one of them, or none. */
export function named(site: Site, voice: Voice): string[] {
  const { random, subject } = site;
  const count = random.pick([4, 4, 5, 5, 6, 6, 7, 8, 10]);
  const family = stems(random, count > 6 ? 3 : 2, random.chance(0.5));
  const names = random.shuffled(
    family.flatMap((stem) => subject.variants.map((variant) => `${stem} ${variant}`)),
  );
  const field = random.pick(subject.fields);
  const cells = figures(random, field, site.spelling, count);
  const traits = random.chance(0.5) ? random.shuffled(TRAITS[subject.trait]) : undefined;
  const rows: Row[] = site.ids(count).map((id, index) => ({
    id,
    name: at(names, index),
    fields: { ...(traits && { [subject.trait]: at(traits, index) }), [field.key]: at(cells, index).text },
  }));
  const stemOf = (row: Row) => at(row.name.split(" "), 0);
  // A name that begins a listed one could fairly be taken to mean it.
  const absent = names.slice(count).find((name) => !rows.some((row) => row.name.startsWith(name)));
  const turns = random.between(3, 4);
  const absentTurn = random.chance(0.4) ? random.between(0, turns - 1) : -1;
  const lines: string[] = [];
  let left = random.shuffled(rows);
  let last: { row: Row; action: Action | undefined } | undefined;

  for (let turn = 0; turn < turns; turn++) {
    const lookup = turn === 0 ? site.list(rows) : [];
    const byName = (name: string) =>
      turn === 0
        ? voice.say(FULL_NAME, { name, noun: subject.noun, plural: voice.say(subject.plural) })
        : name;
    if (absent && turn === absentTurn) {
      const request = voice.say(random.pick([site.write, site.risk]).request, { it: byName(absent) });
      lines.push(voice.visitor(request), ...lookup, voice.reply(ABSENT, { name: absent }));
      last = undefined;
      continue;
    }
    const stem = last && stemOf(last.row);
    const isPair = rows.filter((row) => stemOf(row) === stem).length === 2;
    const twin = isPair ? left.find((row) => stemOf(row) === stem) : undefined;
    const row = twin ?? at(left, 0);
    left = left.filter((other) => other !== row);
    const repeats = last !== undefined && random.chance(0.4);
    const fresh = random.pick([
      site.write,
      site.write,
      site.write,
      site.risk,
      undefined,
      undefined,
      undefined,
    ]);
    const action = repeats ? last?.action : fresh;
    const figure = row.fields[field.key] ?? "";
    const trait = row.fields[subject.trait];

    let it = byName(row.name);
    if (twin) it = voice.say(OTHER, { stem: stemOf(twin) });
    else if (turn > 0 && trait && random.chance(0.6))
      it = voice.say(BY_TRAIT[subject.trait], { value: trait });
    else if (turn > 0 && action && random.chance(0.3)) it = voice.say(BY_FIGURE, { value: figure });

    const request = repeats ? SAME : (action?.request ?? QUALITIES[field.quality].question);
    lines.push(voice.visitor(voice.say(request, { it, name: it })), ...lookup);
    if (!action) lines.push(voice.reply(FACT, { name: row.name, figure }));
    else if (turn === turns - 1) lines.push(at(site.act(action, row), 0));
    else lines.push(...site.act(action, row), voice.reply(action.reply, { name: row.name }));
    last = { row, action };
  }
  return lines;
}
