export interface Call {
  readonly name: string;
  readonly input: Record<string, unknown>;
}

/** Some text, and then perhaps a call. The peer makes one call a step, so for it a move is a step. */
export interface Move {
  text: string;
  call?: Call;
}

/** The answer to one message. */
export interface Turn {
  readonly moves: readonly Move[];
  readonly ms: number;
  /** From the start of the page's navigation to the end of this answer. */
  readonly sincePageLoadMs: number;
  /** Each step's prompt in tokens, and how many of them were already cached. Only the peer times its passes. */
  readonly prompts: readonly { tokens?: number; cached?: number; readMs?: number; tokenMs?: number }[];
  readonly error?: string;
}

/** What a page measures of one task, from loading the model to the last reply. */
export interface PageRun {
  readonly loadMs: number;
  readonly turns: readonly Turn[];
  /** Zero when no task reached 50 ms, below which the browser reports none. */
  readonly longestTaskMs: number;
}

export interface Run extends PageRun {
  /** Zero where the system does not tell. */
  readonly processMiB: number;
}

/** Starts the clock on one message, and gathers what answers it. */
export function recordTurn() {
  const start = performance.now();
  const moves: Move[] = [];
  const prompts: Turn["prompts"][number][] = [];

  function openMove(): Move {
    if (moves.length === 0 || moves.at(-1)!.call) moves.push({ text: "" });
    return moves.at(-1)!;
  }

  return {
    text: (delta: string) => (openMove().text += delta),
    call: ({ name, input }: Call) => (openMove().call = { name, input }),
    prompt: (prompt: Turn["prompts"][number]) => prompts.push(prompt),
    end(error?: string): Turn {
      const now = performance.now();
      return { moves, ms: now - start, sincePageLoadMs: now, prompts, error };
    },
  };
}

/** Times `load`, runs `answer`, and watches the page's thread through both. */
export async function recordRun(
  load: () => Promise<unknown>,
  answer: () => Promise<Turn[]>,
): Promise<PageRun> {
  const tasks: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: "longtask", buffered: true });

  const start = performance.now();
  await load();
  const loadMs = performance.now() - start;
  const turns = await answer();

  // A task is reported only once it has ended.
  await new Promise((resolve) => setTimeout(resolve));
  const durations = [...tasks, ...observer.takeRecords()].map(({ duration }) => duration);
  return { loadMs, turns, longestTaskMs: Math.max(0, ...durations) };
}
