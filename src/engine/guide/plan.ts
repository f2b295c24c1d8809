import type { Evidence } from "./evidence";
import { isCommand, isQuestion } from "./impression";
import { sum, type Word } from "./lexicon";
import { bearsOn, bestLook, readerNamedIn, readers, secondTry, sourceFor, WORTH_A_LOOK } from "./looks";
import { changesOf, doneOf, type Option } from "./options";
import { holds } from "./profile";
import { isAllowed } from "./risk";

/** The scores that a change needs. */
const NEEDS = {
  usually: -0.1,
  /** Where nothing else comes near it. */
  alone: -1,
  /** To be made ahead of a search that scores a little better. */
  overSearch: 0.2,
  /** To be made before the record that it is about has been opened. */
  unopened: 1,
  /** More for each look after the second: the further a search wanders, the likelier that a tool suits by chance. */
  perLook: 0.6,
};
/** Two scores that differ by less than this are about as good. */
const CLOSE = 1;
const MOST_LOOKS = 4;

/** What a step is planned from. */
interface Table {
  readonly evidence: Evidence;
  readonly all: readonly Option[];
  /** Those that may be called, best first. */
  readonly open: readonly Option[];
  /** The likeliest change, if one was asked for. Where that one cannot be made, a lesser one is no substitute. */
  readonly change?: Option;
}

const isReady = ({ lacks, matched }: Option) => !lacks && matched !== false;
const isChange = ({ profile, used }: Option) => !profile.looks && !used;

/** The tool to call now. With none, it is time to reply. `bar` is the score needed to begin. */
export function plan(all: readonly Option[], evidence: Evidence, bar: number): Option | undefined {
  const { attempts } = evidence.situation;
  const done = doneOf(evidence);
  const allowed = all.filter((each) => !each.used && isAllowed(each, all, evidence));
  const open = inOrderAsked(allowed, evidence.words);
  const last = attempts.at(-1);

  if (last?.failed) {
    if (attempts.length - done.length > 1) return undefined;
    const remedy = readerNamedIn(
      last.result,
      open.filter(({ profile }) => profile.readOnly),
    );
    // Arguments that broke the schema can be mended. Any other failure is for the person to hear.
    if (remedy ?? !last.result.startsWith("Error [invalid_input]")) return remedy;
  }
  if (changesOf(evidence).length > 0) return open.find(isAlsoAskedFor);

  const best = isQuestion(evidence.impression) ? undefined : open.find(isChange);
  const barred = all.find((each) => isChange(each) && !open.includes(each));
  const change = best && barred && barred.score > best.score + CLOSE ? undefined : best;
  const table = { evidence, all, open, change };
  return done.length === 0 ? toBegin(table, bar) : afterLooking(table);
}

/** What to try where `first` turns out to need a value that nobody gave: another look, or a tool about as likely. */
export function runnerUp(
  first: Option,
  all: readonly Option[],
  evidence: Evidence,
  bar: number,
): Option | undefined {
  const others = all.filter(({ profile }) => profile.tool !== first.profile.tool);
  const second = plan(others, evidence, bar);
  return second && (first.profile.readOnly || second.score > first.score - CLOSE) ? second : undefined;
}

/** Where a request names several tools by their leading word, the one that it names first goes first. */
function inOrderAsked(options: readonly Option[], words: readonly Word[]): readonly Option[] {
  const place = ({ profile }: Option) => words.findIndex(({ text }) => text === profile.words.name[0]);
  const phrase = (option: Option) =>
    sum(words.slice(place(option), place(option) + 4).map(({ text }) => holds(option.profile, text)));
  const named = options.filter((option) => place(option) >= 0 && phrase(option) > 1.5 && option.score > -2);
  if (named[0] !== options[0]) return options;
  return [...new Set([...named.sort((a, b) => place(a) - place(b) || phrase(b) - phrase(a)), ...options])];
}

function toBegin({ open, change }: Table, bar: number): Option | undefined {
  const [first, second] = open;
  if (!first) return undefined;
  // What is in view can be changed with no further look.
  if (change?.matched && change.score > Math.max(NEEDS.usually, first.score - 2 * CLOSE)) return change;
  // Nor does a change that needs no id wait for a search, which any strange word makes look promising.
  if (change && isReady(change) && change.score > Math.max(NEEDS.overSearch, first.score - 1.5 * CLOSE))
    return change;
  const look = bestLook(open, WORTH_A_LOOK.first);
  const hasLooks = open.some(({ profile }) => profile.readOnly);
  if (hasLooks && isChange(first) && first !== change) return look;
  const isAlone = hasLooks && first === change && first.score > second!.score + CLOSE;
  const needed = first.profile.readOnly ? WORTH_A_LOOK.first : isAlone ? Math.min(bar, NEEDS.alone) : bar;
  // One that was named first goes on the strength of the best.
  if (Math.max(...open.map(({ score }) => score)) <= needed) return look;
  if (isReady(first)) return first;
  // With nowhere to look its id up, a tool is tried as it is, which ends in a question if none was given.
  return sourceFor(first, open) ?? (first.profile.destructive && !first.lacks ? undefined : first);
}

function afterLooking({ evidence, all, open, change }: Table): Option | undefined {
  const done = doneOf(evidence);
  const commands = isCommand(evidence.impression);
  // Opening the record that the request names shows more, and often brings the tools for it.
  const isOpened = all.some(({ used, references }) => used && references.size > 0);
  const opener = readers(open).find(
    ({ matched, profile }) => matched && !isOpened && !(commands && profile.recites),
  );

  if (change && isReady(change)) {
    const { profile, references, overlap, score } = change;
    const needed = opener && !profile.ofPage ? NEEDS.unopened : NEEDS.usually;
    // A change that needed no look was passed over once already, so it now needs words of its own.
    const isNew = profile.ofPage || references.size > 0 || overlap > 1.2;
    if (isNew && score > needed + Math.max(done.length - 2, 0) * NEEDS.perLook) return change;
  }
  // A reader that the last call brought onto the page is probably why that call was made.
  const closer =
    readers(open).find((each) => each.profile.ofPage && isReady(each) && each.score > 0) ?? opener;
  if (closer) return closer;

  const last = done.at(-1)!;
  const found = isOpened || bearsOn(last, evidence);
  if (done.length >= MOST_LOOKS || (found && !commands)) return undefined;
  const isWaiting = change && !isReady(change) && change.score > NEEDS.usually;
  return (
    (found ? undefined : secondTry(last, all, evidence)) ??
    (isWaiting ? sourceFor(change, open) : undefined) ??
    bestLook(open, commands ? undefined : Math.max(WORTH_A_LOOK.further, all[0]!.score - 2 * CLOSE))
  );
}

/** After a change, only a second thing that the person named is worth doing, or the step that completes the first. */
function isAlsoAskedFor(option: Option): boolean {
  const { profile, matched, named, overlap, score } = option;
  const completes = profile.ofPage && named > 0 && score > 1;
  const isNamed = (named > 0 || matched === true) && overlap > 0.7 && score > 0;
  return isChange(option) && isReady(option) && (completes || isNamed);
}
