import { wordsOf } from "../../agent/words";
import { strangeWords, type Evidence } from "./evidence";
import { identifiersIn, isReference, labelledNumbers, namesReference, typedIdentifiers } from "./identifiers";
import { isAmong, isTelling, type Word } from "./lexicon";
import { mentionsIn } from "./mentions";
import type { Profile } from "./profile";
import { isAnother, matching, recordsIn, singledOut, type Entry } from "./records";
import type { Attempt } from "./situation";
import type { Slot } from "./slots";

/** The ids that a member can take, and whether the person's own words picked them out. */
export interface Candidates {
  readonly values: readonly (string | number)[];
  readonly matched: boolean;
  readonly typed: boolean;
}

interface Listed extends Entry {
  readonly ids: readonly string[];
  readonly from: Attempt;
}

/** The calls whose results can hold ids for `slot`. Where it names a tool, only that one, or one about the same thing. */
function sourcesOf(slot: Slot, { situation, profiles }: Evidence): Attempt[] {
  const named = profiles.flatMap(({ tool, words }) =>
    words.name.length > 1 && slot.description?.includes(tool.name) ? tool.name : [],
  );
  const thing = wordsOf(slot.name).filter((word) => word !== "id");
  const isAbout = ({ name, result }: Attempt) =>
    wordsOf(`${name} ${result.slice(0, 40)}`).some((word) => isAmong(word, thing));
  return situation.recent.filter(
    (call) =>
      !call.failed &&
      (named.length === 0 ||
        named.includes(call.name) ||
        isAbout(call) ||
        Object.hasOwn(call.arguments, slot.name)),
  );
}

function listedBy(from: Attempt, slot: Slot): Listed[] {
  const records = recordsIn(from.result).filter((record) => /\w/.test(record));
  const given = isReference(slot) ? from.arguments[slot.name] : undefined;
  return [
    // A call that was given an id answered about that thing.
    {
      from,
      text: records.length === 1 ? from.result : "",
      ids: typeof given === "string" || typeof given === "number" ? [String(given)] : [],
    },
    ...records.map((text) => ({ from, text, ids: identifiersIn(text, slot) })),
  ].filter(({ ids }) => ids.length > 0);
}

/** The records of recent results that hold an id for `slot`, latest first. */
function listedFor(slot: Slot, { ofPage }: Profile, evidence: Evidence): Listed[] {
  const all = sourcesOf(slot, evidence).flatMap((from) => listedBy(from, slot));
  // An id that was passed under another name belongs to another kind of thing, as do those listed with it.
  const others = evidence.situation.recent.flatMap((call) =>
    Object.entries(call.arguments).flatMap(([key, value]) =>
      key !== slot.name && namesReference(key) ? String(value) : [],
    ),
  );
  const ofOthers = all.flatMap(({ ids, from }) => (ids.some((id) => others.includes(id)) ? from : []));
  const own = all.filter(({ from, text }) => !ofOthers.includes(from) || text.includes(`"${slot.name}":`));
  // A page's own tool works on what the page lists.
  const page = own.find(({ text }) => text)?.from;
  return ofPage ? own.filter(({ from }) => from === page) : own;
}

const POINTS_BACK =
  /\b(it|them|that|this|those|these|one|same|first|second|third|last|other|earlier|later|\w{3,}est)\b/i;

/** The names of the two ends of a move, and the phrase of a request that speaks of each. */
const ENDS = [
  { name: /^(from|source)$/, phrase: /\b(?:from|out of) (.*?)(?= (?:to|into|in)\b|[,.;]|$)/i },
  {
    name: /^(to|destination|target)$/,
    phrase: /\b(?:to|into|in) (?!.*\b(?:to|into) )(.*?)(?= from\b|[,.;]|$)/i,
  },
];

function wordsFor({ name }: Slot, { words, english }: Evidence): readonly Word[] {
  const phrase = ENDS.find((end) => end.name.test(wordsOf(name)[0] ?? ""))?.phrase.exec(english)?.[1];
  return phrase ? words.filter(({ text }) => wordsOf(phrase).includes(text)) : words;
}

/** Of `listed`, the records that the request is about, or else the one before it. */
function meant(slot: Slot, listed: readonly Listed[], { destructive }: Profile, evidence: Evidence) {
  const { situation, english, profiles } = evidence;
  const words = wordsFor(slot, evidence);
  const strange = strangeWords(evidence).filter((word) => words.includes(word));
  const pointsBack = strange.length === 0 || POINTS_BACK.test(english);
  const before = (pointsBack && situation.previous?.request) || "";
  // The words of tools and of their choices say what to do, more than which record to do it to.
  const [names, choices] = [
    profiles.flatMap((each) => each.words.name),
    profiles.flatMap((each) => each.words.values),
  ];
  const share = (text: string) =>
    choices.includes(text) || /^\d$/.test(text) ? 0.3 : isAmong(text, names) ? 0.5 : 1;
  const about = (asked: readonly Word[]) =>
    asked.map((word) => ({ ...word, weight: word.weight * share(word.text) }));
  const earlier = pointsBack ? evidence.earlier : [];
  const suited = [words, earlier]
    .map((asked) => matching(listed, about(asked)))
    .find((each) => each.length > 0);

  const { from } = (suited ?? listed)[0]!;
  const latest = (suited ?? listed).filter((entry) => entry.from === from);
  const single = singledOut(latest, `${english} ${before}`);
  const entries = single ? [single] : latest;
  const isOnly = new Set(entries.flatMap(({ ids }) => ids)).size === 1;
  // What cannot be undone is done only to the one record that was plainly meant.
  if (destructive)
    return {
      entries,
      matched:
        isOnly && (suited ? !isAnother(entries[0]!, words, strange) : pointsBack && strange.length < 2),
    };
  // The one thing that a search found, or that is in view when nothing else is named, needs no word in common.
  const wasSought = wordsOf(JSON.stringify(Object.values(from.arguments))).some(
    (word) => !choices.includes(word),
  );
  const isInView = situation.attempts.length > 0 ? wasSought || strange.length < 2 : pointsBack;
  return { entries, matched: suited !== undefined || (isOnly && isInView) };
}

/** Those that the person typed, or else those of the latest records that suit the request best. */
export function candidatesFor(slot: Slot, profile: Profile, evidence: Evidence): Candidates {
  const candidates = (ids: readonly string[], matched: boolean, typed = false) => ({
    values: [
      ...new Set<string | number>(slot.kind === "number" ? ids.map(Number).filter(Number.isFinite) : ids),
    ],
    matched,
    typed,
  });
  // A member that is not known to be an id takes a code that was typed as its new value.
  const isFree =
    !isReference(slot) &&
    typedIdentifiers(evidence.situation.request).some(
      (id) => /[a-z]/i.test(id) && !evidence.situation.recent.some(({ result }) => result.includes(id)),
    );
  const listed = isFree ? [] : listedFor(slot, profile, evidence);
  const request = isReference(slot) ? evidence.situation.request : "";
  const [typed, labelled] = [typedIdentifiers(request), labelledNumbers(request, slot)];
  const isListed = (id: string) => listed.some(({ ids }) => ids.includes(id));
  const formOf = (id: string) => id.replace(/\p{L}+/gu, "a").replace(/\d+/g, "0");
  const isLikeThem = (id: string) =>
    listed.length === 0 || listed.some(({ ids }) => ids.some((each) => formOf(each) === formOf(id)));
  // A bare number is as likely a price or a year, and what a record holds besides its id is a name.
  const isCode = (id: string) =>
    /^[a-z]|[a-z]\W?\d/i.test(id) && isLikeThem(id) && !listed.some(({ text }) => text.includes(id));
  const sure = [
    ...labelled.filter((id) => listed.length === 0 || isListed(id)),
    ...typed.filter((id) => isListed(id) || isCode(id)),
  ];
  if (sure.length > 0) return candidates(sure, true, true);
  if (listed.length === 0) return candidates(typed, false, true);
  const { entries, matched } = meant(slot, listed, profile, evidence);
  return candidates(
    entries.flatMap(({ ids }) => ids),
    matched,
  );
}

/** The addresses of the people in recent results whom the request names. */
export function addressesMeant({ situation, words }: Evidence): unknown[] {
  const entries = situation.recent.flatMap(({ result }) =>
    recordsIn(result).flatMap((text) => (text.includes("@") ? { text } : [])),
  );
  return matching(entries, words.filter(isTelling)).flatMap(({ text }) =>
    mentionsIn(text).flatMap(({ kind, readings }) => (kind === "email" ? readings : [])),
  );
}
