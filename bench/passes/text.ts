import type { TemplateMessage } from "../../src/engine/vocabulary";

const ERRANDS = [
  [
    "Is it going to rain in Lisbon on Friday?",
    "get_forecast",
    { city: "Lisbon", day: "Friday" },
    "Showers until noon, then 17 degrees and clear.",
  ],
  [
    "Book a table for four at half past seven",
    "book_table",
    { guests: 4, time: "19:30" },
    "Booked under reference KX-2291.",
  ],
  [
    "what's 250 pounds in yen",
    "convert_money",
    { amount: 250, from: "GBP", to: "JPY" },
    "47,310 yen at today's rate.",
  ],
  [
    "Remind me to water the ferns every Sunday",
    "add_reminder",
    { text: "Water the ferns", repeat: "weekly" },
    "The reminder starts on 9 May.",
  ],
  [
    "Wie komme ich zum Hauptbahnhof?",
    "plan_route",
    { to: "Hauptbahnhof", mode: "tram" },
    "Linie 12, sieben Haltestellen, 14 Minuten.",
  ],
  [
    "find that article about octopus camouflage",
    "search_library",
    { query: "octopus camouflage" },
    "Two matches: Skin That Sees (2019), and Masters of Disguise (2021).",
  ],
  [
    "Turn the hall lights down a bit",
    "set_brightness",
    { room: "hall", percent: 40 },
    "The hall is at 40 percent.",
  ],
  [
    "where is parcel 88213-B?",
    "track_parcel",
    { number: "88213-B" },
    "It left the Leeds depot at 06:12 and is due tomorrow.",
  ],
  [
    "Mute the build channel until Monday",
    "mute_channel",
    { channel: "build", until: "Monday" },
    "Error: only a moderator can do that.",
  ],
  [
    "How many calories in two boiled eggs?",
    "look_up_food",
    { food: "boiled egg", servings: 2 },
    "156 kcal, with 12.6 g of protein.",
  ],
  [
    "rename notes.txt to ideas.md",
    "move_file",
    { from: "notes.txt", to: "ideas.md" },
    "Moved 1 file (3,482 bytes).",
  ],
  [
    "Play something quiet, no vocals",
    "play_music",
    { mood: "calm", instrumental: true },
    "Now playing the list Evening Piano.",
  ],
  [
    "Quel est le solde de mon compte épargne ?",
    "get_balance",
    { account: "savings" },
    "Le solde est de 1 204,56 €.",
  ],
  [
    "cancel my dentist appointment",
    "cancel_event",
    { title: "dentist" },
    "Cancelled: Dentist, Tuesday 10:15.",
  ],
] as const;

/** A conversation of calls and prose, well over 1,024 tokens long, in which nothing repeats. */
export const CONVERSATION: TemplateMessage[] = [
  { role: "system", content: "You help people by calling tools, then tell them briefly what happened." },
  ...ERRANDS.flatMap(([request, name, values, result]): TemplateMessage[] => [
    { role: "user", content: request },
    { role: "assistant", content: `<tool_call>${JSON.stringify({ name, arguments: values })}</tool_call>` },
    { role: "user", content: `<tool_response>${result}</tool_response>` },
    { role: "assistant", content: `Here is what I found. ${result}` },
  ]),
];
