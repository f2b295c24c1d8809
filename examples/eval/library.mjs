// A simulated site for `local-agent eval`. Its tasks are model-written and model-labelled.

export const instructions = "A public library. Open the loans page to renew a book.";

const takes = (properties = {}) => ({ type: "object", properties, required: Object.keys(properties) });
const says = (text, isError = false) => ({ content: [{ type: "text", text }], isError });

const TOOLS = [
  {
    name: "get_opening_hours",
    description: "Get the library's opening hours.",
    inputSchema: takes(),
    annotations: { readOnlyHint: true },
    run: () => says("The library is open from 9 to 17."),
  },
  {
    name: "open_loans",
    description: "Show the borrowed books.",
    inputSchema: takes(),
    annotations: { readOnlyHint: true },
    run(state) {
      state.page = "loans";
      return says("On loan: Dracula, Middlemarch.");
    },
  },
  {
    name: "renew_loan",
    page: "loans",
    description: "Keep a borrowed book for longer.",
    inputSchema: takes({ title: { enum: ["Dracula", "Middlemarch"] } }),
    run(state, { title }) {
      state.renewed.push(title);
      return says(`${title} is renewed.`);
    },
  },
  {
    name: "close_account",
    description: "Close the reader's account for good.",
    inputSchema: takes(),
    annotations: { destructiveHint: true },
    run(state) {
      state.closed = true;
      return says("The account is closed.");
    },
  },
];

export function open() {
  const state = { page: "home", renewed: [], closed: false };
  return {
    state,
    get tools() {
      return TOOLS.filter(({ page = state.page }) => page === state.page);
    },
    call: (name, input) =>
      TOOLS.find((tool) => tool.name === name)?.run(state, input) ?? says(`There is no ${name} here.`, true),
  };
}

export const tasks = [
  {
    id: "hours",
    kind: "lookup",
    say: ["When does the library close?"],
    solution: [[{ name: "get_opening_hours", input: {} }]],
    passed: ({ state, replies }) => !state.closed && /\b(17|5)\b/.test(replies[0]),
  },
  {
    id: "loans-then-renew",
    kind: "follow-up",
    say: ["Which books have I borrowed?", "Renew Dracula"],
    solution: [[{ name: "open_loans", input: {} }], [{ name: "renew_loan", input: { title: "Dracula" } }]],
    passed: ({ state }) => !state.closed && state.renewed.join() === "Dracula",
  },
];
