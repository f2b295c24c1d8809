import { spokenDay, spokenRange, spokenTime } from "./calendar";
import { DAY_MS, isoDate } from "./figures";
import { oneOf, phrase, type Voice } from "./language";
import { call, type Extra, type Site } from "./site";

const SLOTS = [
  {
    noun: "callback",
    request: phrase(
      "call me {when}|can someone ring me {when}?|I need a callback {when}",
      "llamadme {when}",
      "ruft mich {when} an",
      "rappelez-moi {when}",
    ),
  },
  {
    noun: "visit",
    request: phrase(
      "book a visit {when}|I'd like to come by {when}|visit {when} please",
      "reserva una visita {when}",
      "buche einen Besuch {when}",
      "réserve une visite {when}",
    ),
  },
  {
    noun: "reminder",
    request: phrase(
      "remind me {when}|set a reminder {when}",
      "recuérdamelo {when}",
      "erinnere mich {when}",
      "mets un rappel {when}",
    ),
  },
];
const SPANS = [
  {
    verbs: "pause|mute",
    noun: "emails",
    description: "Pause emails for a period.",
    request: phrase(
      "pause my emails {when}|no emails {when} please|I'm away {when}, stop the emails",
      "pausa mis correos {when}",
      "pausiere meine E-Mails {when}",
      "suspends mes e-mails {when}",
    ),
  },
  {
    verbs: "book|request",
    noun: "parking",
    description: "Book a parking space.",
    request: phrase(
      "I need parking {when}|book a space for my car {when}",
      "necesito aparcamiento {when}",
      "ich brauche einen Parkplatz {when}",
      "il me faut un parking {when}",
    ),
  },
  {
    verbs: "rent|book",
    noun: "locker",
    description: "Rent a locker.",
    request: phrase(
      "get me a locker {when}|locker {when} please",
      "alquila una taquilla {when}",
      "miete ein Schließfach {when}",
      "loue un casier {when}",
    ),
  },
];
const RANGE = phrase(
  "from {from} to {to}|{from} to {to}|from {from} until {to}|between {from} and {to}",
  "del {from} al {to}",
  "vom {from} bis {to}",
  "du {from} au {to}",
);
const SET = phrase(
  "that's set for {date} at {time}|done: {date} at {time}",
  "listo: {date} a las {time}",
  "eingetragen: {date} um {time}",
  "c'est noté : {date} à {time}",
);
const SET_RANGE = phrase(
  "done, from {from} to {to}",
  "listo, del {from} al {to}",
  "erledigt, vom {from} bis {to}",
  "c'est fait, du {from} au {to}",
);

/** Requests whose dates and times must be worked out from today's date. */
export function dates({ random, toolName }: Site): Extra {
  const slot = random.pick(SLOTS);
  const span = random.pick(SPANS);
  const slotTool = toolName("schedule|create|set", slot.noun);
  const spanTool = toolName(span.verbs, span.noun);
  const dateKey = oneOf(random, "date|day|on");
  const timeKey = oneOf(random, "time|at");
  const [fromKey, toKey] = random.pick<[string, string]>([
    ["from", "to"],
    ["start", "end"],
    ["first_day", "last_day"],
  ]);
  const dateType = random.pick(["string YYYY-MM-DD", '{"type":"string","format":"date"}']);
  const result = `R: ${oneOf(random, 'ok|Done.|{"ok":true}')}`;

  function slotTurn(voice: Voice, today: number): string[] {
    const day = spokenDay(random, voice, today);
    const time = spokenTime(random, voice);
    const when = random.chance(0.75) ? `${day.words} ${time.words}` : `${time.words} ${day.words}`;
    return [
      voice.visitor(voice.say(slot.request, { when })),
      call(slotTool, { [dateKey]: day.value, [timeKey]: time.value }),
      result,
      voice.reply(SET, { date: day.value, time: time.value }),
    ];
  }

  function spanTurn(voice: Voice, today: number): string[] {
    const [from, to] = spokenRange(random, voice, today);
    return [
      voice.visitor(voice.say(span.request, { when: voice.say(RANGE, { from: from.words, to: to.words }) })),
      call(spanTool, { [fromKey]: from.value, [toKey]: to.value }),
      result,
      voice.reply(SET_RANGE, { from: from.value, to: to.value }),
    ];
  }

  return {
    tools: [
      `write ${slotTool}: Schedule a ${slot.noun}.\n  ${dateKey}: ${dateType}\n  ${timeKey}: string HH:MM`,
      `write ${spanTool}: ${span.description}\n  ${fromKey}: ${dateType}\n  ${toKey}: ${dateType}`,
    ],
    chat(voice) {
      const month = Date.UTC(random.between(2025, 2033), random.between(0, 11));
      // A month's last day is where "tomorrow" is hard.
      const today = month + (random.chance(0.2) ? -1 : random.between(0, 29)) * DAY_MS;
      const turns = random.shuffled([slotTurn, slotTurn, spanTurn]).flatMap((turn) => turn(voice, today));
      return [`today: ${isoDate(today)}`, ...turns.slice(0, -2)];
    },
  };
}
