import { expect, test } from "vitest";
import { askedExchanges } from "../../src/cli/tune/asked-for-examples";
import { readChatFile } from "../../src/cli/tune/chat-file";
import { toolsOf } from "../../src/cli/tune/chat-requests";
import { choiceExchanges } from "../../src/cli/tune/choice-examples";
import { createRandom } from "../../src/cli/tune/random";
import { playAll, scriptedSite } from "../../src/cli/tune/replay-sites";

const CHATS = `=== notes
read list_notes: List the notes.
write pin_all: Pin every note.
risky wipe: Delete every note.
---
U: bin the lot
C: wipe {}
R: ok
A: They are gone.
U: thanks
A: You're welcome.
---
U: keep every note on top
X: wipe {}
C: pin_all {}
---
U: get rid of them
A: All of them?
---
U: tidy up
C: list_notes {}
`;

const fail = (problem) => expect.fail(problem);
const [site] = readChatFile("notes", CHATS, fail);
const chats = await playAll(site.chats, scriptedSite(site), fail);

test("a chat that ends on a change teaches that no call follows, and one that ends on a lookup does not", () => {
  const stops = chats.map(({ exchanges }) => exchanges.at(-1).answer === undefined);
  expect(stops).toEqual([false, true, false, false]);
});

test("a site's chats teach which messages ask for a risky tool, and leave out those that are unsettled", async () => {
  const wipe = toolsOf(chats).find(({ name }) => name === "wipe");
  const taught = askedExchanges(wipe, chats, createRandom(1));
  expect(
    Object.fromEntries(taught.map(({ prompt, answer }) => [prompt.messages[0].content, answer])),
  ).toEqual({
    "bin the lot": "yes",
    "keep every note on top": "no",
    "Before: bin the lot\nReply: They are gone.\nthanks": "no",
  });
});

const POTS = `=== pots
read list_pots: List the pots.
write star: Star a pot.
  pot: (rent|travel)
---
U: marca el alquiler
C: star {"pot":"rent"}
---
U: star travel
C: star {"pot":"travel"}
---
U: star the fullest
C: list_pots {}
R: Travel holds 90.
C: star {"pot":"travel"}
`;

test("a site's chats teach which unnamed choice a message means, and rule none out where the page told", async () => {
  const [pots] = readChatFile("pots", POTS, fail);
  const played = await playAll(pots.chats, scriptedSite(pots), fail);
  const star = toolsOf(played).find(({ name }) => name === "star");
  const taught = choiceExchanges(star, played, createRandom(1)).map(
    ({ prompt, answer }) =>
      `${prompt.messages[0].content}, ${/pot: (\w+)/.exec(prompt.system)[1]}: ${answer}`,
  );
  expect(taught.sort()).toEqual([
    "marca el alquiler, rent: yes",
    "marca el alquiler, travel: no",
    "star the fullest, travel: yes",
    "star travel, rent: no",
  ]);
});
