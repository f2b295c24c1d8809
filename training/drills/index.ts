import { createRandom } from "../../src/cli/tune/random";
import { amounts } from "./amounts";
import { dates } from "./dates";
import { extremes } from "./extremes";
import { at } from "./figures";
import { help } from "./help";
import { createVoice, type Voice } from "./language";
import { named } from "./named";
import { createSite, stems } from "./site";
import { SUBJECTS } from "./subjects";

// A site has one of these beside its list, which keeps it to five tools. In turn they give
// about 15%, 12% and 8% of all chats.
const EXTRAS = [help, dates, amounts, help, dates, help, amounts, dates, help];

/** Made-up sites with ten chats each, in the chat text format. The same seed gives the same text. */
export function drills(seed: number, sites: number): string {
  const random = createRandom(seed);
  const subjects = random.shuffled(SUBJECTS);
  return Array.from({ length: sites }, (_, index) => {
    const subject = at(subjects, index % subjects.length);
    const site = createSite(random, subject);
    const extra = at(EXTRAS, index % EXTRAS.length)(site);
    const namedCount = random.between(2, 3);
    const writers = [
      ...Array.from({ length: 4 }, () => (voice: Voice) => extremes(site, voice)),
      ...Array.from({ length: namedCount }, () => (voice: Voice) => named(site, voice)),
      ...Array.from({ length: 6 - namedCount }, () => extra.chat),
    ];
    return [
      `=== ${at(stems(random, 1, false), 0)} ${subject.plural.en} ${index + 1}`,
      ...random.shuffled([...site.tools, ...extra.tools]),
      ...random.shuffled(writers).flatMap((write) => ["---", ...write(createVoice(random))]),
      "",
    ].join("\n");
  }).join("\n");
}
