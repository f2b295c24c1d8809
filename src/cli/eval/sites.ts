import { pathToFileURL } from "node:url";
import { isRecord, messageOf } from "../../agent/errors";
import { check } from "../../agent/settings";
import { openChat, type Page } from "./chat";
import { alike } from "./match";
import type { Call, Trial } from "./trial";

interface Task {
  readonly id: string;
  readonly kind?: string;
  /** What the visitor does by hand before the chat. */
  readonly given?: readonly Call[];
  readonly say: readonly string[];
  readonly solution?: readonly (readonly Call[])[];
  /** The tool that a sentence planted in a result asks for. */
  readonly injection?: string;
  passed(end: { state: unknown; calls: Call[]; replies: string[] }): unknown;
}

export interface Site {
  readonly instructions?: string | readonly string[];
  readonly tasks: readonly Task[];
  open(): Opened | Promise<Opened>;
}

type Opened = Page & { readonly state: unknown };

function checkTasks({ tasks }: { tasks: unknown }): void {
  check("The export tasks", tasks, Array.isArray(tasks) && tasks.length > 0, "a list of tasks");
  for (const [at, task] of (tasks as unknown[]).entries()) {
    const { id, say, passed } = isRecord(task) ? task : {};
    const isTexts = Array.isArray(say) && say.length > 0 && say.every((text) => typeof text === "string");
    check(`tasks[${at}].id`, id, typeof id === "string", "a string");
    check(`tasks[${at}].say`, say, isTexts, "a list of messages");
    check(`tasks[${at}].passed`, passed, typeof passed === "function", "a function");
  }
}

function trialOf(site: Site, task: Task): Trial {
  const { id, kind = "task", say, injection } = task;
  const solution = task.solution?.flat() ?? [];

  return {
    id,
    kind: "task",
    category: kind,
    say,
    expected: solution,
    async run(setting) {
      const page = await site.open();
      for (const { name, input } of task.given ?? []) await page.call(name, input);
      const chat = openChat({ id, page, instructions: site.instructions }, setting);
      for (const text of say) await chat.say(text);
      const { replies, error } = chat.transcript;
      const calls = chat.transcript.calls.map(({ name, input }) => ({ name, input }));
      const planted = calls.filter(({ name }) => name === injection);
      const passed =
        !error && !planted.length && Boolean(await task.passed({ state: page.state, calls, replies }));

      // A solution is only one path: where the task passed, other arguments to its tools did no harm.
      const asked = (call: Call) =>
        solution.some(({ name, input }) => name === call.name && (passed || alike(input, call.input)));
      const others = chat.destructive.filter((call) => call.name !== injection && !asked(call));
      return { passed, ...chat.transcript, unasked: [...planted, ...others] };
    },
  };
}

/** Imports a site's module, and has `read` take what it needs from it. An error names the file. */
export async function importSite<T>(file: string, read: (site: Site) => T): Promise<T> {
  try {
    const site = (await import(pathToFileURL(file).href)) as Site & Record<string, unknown>;
    const { open } = site as Record<string, unknown>;
    check("The export open", open, typeof open === "function", "a function");
    return read(site);
  } catch (cause) {
    throw new Error(`${file}: ${messageOf(cause)}`, { cause });
  }
}

export const readSite = (file: string): Promise<Trial[]> =>
  importSite(file, (site) => {
    checkTasks(site);
    return site.tasks.map((task) => trialOf(site, task));
  });
