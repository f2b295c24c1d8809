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
  readonly firstPartMs: number;
  readonly endMs: number;
  /** Each step's prompt in tokens, and how many of them were already cached. */
  readonly prompts: readonly { tokens?: number; cached?: number }[];
  readonly error?: string;
}

/** What a page measures of one task, from loading the model to the last reply. */
export interface PageRun {
  readonly loadMs: number;
  readonly turns: readonly Turn[];
  /** Null when no task reached 50 ms, below which the browser reports none. */
  readonly longestTaskMs: number | null;
}

export interface Run extends PageRun {
  readonly heapMiB: number;
  /** Null where the system does not tell. */
  readonly processMiB: number | null;
}

export const totalMs = ({ turns }: PageRun): number => turns.reduce((sum, { endMs }) => sum + endMs, 0);

/** Starts the clock on one message, and gathers what answers it. */
export function recordTurn() {
  const start = performance.now();
  const moves: Move[] = [];
  const prompts: Turn["prompts"][number][] = [];
  let firstPartMs: number | undefined;

  const sawPart = () => (firstPartMs ??= performance.now() - start);
  function openMove(): Move {
    sawPart();
    if (moves.length === 0 || moves.at(-1)!.call) moves.push({ text: "" });
    return moves.at(-1)!;
  }

  return {
    sawPart,
    text: (delta: string) => (openMove().text += delta),
    call: ({ name, input }: Call) => (openMove().call = { name, input }),
    prompt: (tokens?: number, cached?: number) => prompts.push({ tokens, cached }),
    end: (error?: string): Turn => ({
      moves,
      firstPartMs: sawPart(),
      endMs: performance.now() - start,
      prompts,
      error,
    }),
  };
}

/** Times `load`, runs `answer`, and watches the page's thread through both. */
export async function recordRun(
  load: () => Promise<unknown>,
  answer: () => Promise<Turn[]>,
): Promise<PageRun> {
  const tasks: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: "longtask" });

  const start = performance.now();
  await load();
  const loadMs = performance.now() - start;
  const turns = await answer();

  // A task is reported only once it has ended.
  await new Promise((resolve) => setTimeout(resolve));
  const durations = [...tasks, ...observer.takeRecords()].map(({ duration }) => duration);
  return { loadMs, turns, longestTaskMs: durations.length > 0 ? Math.max(...durations) : null };
}
