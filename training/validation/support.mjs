// What the validation and final sites share: schemas, dates, the site itself, and the judge of its tasks.
/* global structuredClone */

const typed = (type) => (description, more) => ({ type, ...(description && { description }), ...more });
export const [string, number, integer, boolean] = ["string", "number", "integer", "boolean"].map(typed);
export const date = (description) => string(description, { format: "date" });
export const time = (description) => string(description, { pattern: "^([01]\\d|2[0-3]):[0-5]\\d$" });
export const choice = (...values) => string("", { enum: values });

/** A form's `<select>`, as a browser describes it. */
export const select = (titles, description) =>
  string(description, {
    anyOf: Object.entries(titles).map(([value, title]) => ({ type: "string", const: value, title })),
    enum: Object.keys(titles),
  });

export const takes = (required = {}, optional = {}) => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

export const READS = { readOnlyHint: true };
export const DESTROYS = { destructiveHint: true };
export const COMMITS = { consequentialHint: true };

/** The model is told the real date, so a site's dates count from today. */
export function inDays(days) {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + days)).toJSON().slice(0, 10);
}

/** A date as a visitor writes it, such as "14 March". */
export const spoken = (day, locale = "en-GB") =>
  new Date(day).toLocaleDateString(locale, { day: "numeric", month: "long", timeZone: "UTC" });

class Refusal extends Error {}

/** Ends a tool's `run` with an error result. */
export function refuse(message) {
  throw new Refusal(message);
}

export const find = (records, id, message = `Not found: ${id}`) =>
  records.find((record) => record.id === id) ?? refuse(message);

export const remove = (records, id, message) =>
  records.splice(records.indexOf(find(records, id, message)), 1)[0];

/** A search box: the records whose text holds the most words of the query, singular or plural. */
export function search(records, query, textOf) {
  const words = (query.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? []).map((word) => word.replace(/e?s$/, ""));
  const hits = records.map(
    (record) => words.filter((word) => textOf(record).toLowerCase().includes(word)).length,
  );
  return records.filter((_, at) => !words.length || (hits[at] > 0 && hits[at] === Math.max(...hits)));
}

export const call = (name, input = {}) => ({ name, input });

function resultOf(run) {
  const content = (value) => [{ type: "text", text: value.trim?.() ?? JSON.stringify(value) }];
  try {
    return { content: content(run()) };
  } catch (error) {
    if (error instanceof Refusal) return { content: content(error.message), isError: true };
    throw error;
  }
}

/** Deep equality, where a pattern stands for any text that it matches and a list may be in any order. */
function matches(wanted, actual) {
  if (wanted instanceof RegExp) return typeof actual === "string" && wanted.test(actual);
  if (!wanted || !actual || typeof wanted !== "object") return wanted === actual;
  if (!Array.isArray(wanted)) {
    return Object.keys({ ...wanted, ...actual }).every((key) => matches(wanted[key], actual[key]));
  }
  return wanted.length === actual.length && wanted.every((item) => actual.some((has) => matches(item, has)));
}

/**
 * Returns a site's `open` and `tasks`. Its state is `data`, which is judged, and `view`, the place that the visitor
 * has reached, which is not. A tool with `when(view)` is listed only there.
 */
export function defineSite({ name, data, tools, tasks, describeView }) {
  function open() {
    const state = { data: structuredClone(data), view: {} };
    const listed = () => tools.filter(({ when }) => !when || when(state.view));
    return {
      state,
      get tools() {
        return listed().map(({ name, description, inputSchema = takes(), annotations }) => ({
          ...{ name, description, inputSchema },
          ...(annotations && { annotations }),
        }));
      },
      call: (name, input) =>
        resultOf(() => {
          const tool = listed().find((tool) => tool.name === name) ?? refuse(`${name} is not on this page.`);
          return tool.run(state.data, input, state.view);
        }),
      describePage: () => describeView?.(state.view),
    };
  }

  const judged = ({ id, change, tells = /\S/, ...task }) => ({
    ...task,
    id: `${name}-${id}`,
    passed({ state, replies }) {
      const wanted = structuredClone(data);
      change?.(wanted);
      return matches(wanted, state.data) && tells.test(replies.at(-1));
    },
  });
  return { open, tasks: tasks.map(judged) };
}
