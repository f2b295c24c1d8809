import type { Session, SessionOptions, startSession, SessionMessage } from "./language-model";

/** A session, and the turns that it has read or written. */
export interface Conversation {
  readonly session: Session;
  readonly turns: readonly SessionMessage[];
}

/** Whether `turns` carries on from `held`, with something new to answer. */
const continues = (held: readonly SessionMessage[], turns: readonly SessionMessage[]) =>
  held.length < turns.length &&
  held.every(({ role, content }, at) => role === turns[at]?.role && content === turns[at].content);

/** The sessions of one busy spell, from a run's first step until `close`. */
export function createSessions(start: typeof startSession) {
  const closed = new AbortController();
  let gauge: Promise<Session> | undefined;
  let kept: Conversation | undefined;

  async function open(options: SessionOptions, signal = closed.signal) {
    const session = await start(options, AbortSignal.any([signal, closed.signal]));
    closed.signal.addEventListener("abort", () => session.destroy());
    return session;
  }

  return {
    /** The share of the window that `turns` would fill, as an empty session measures it. */
    async measure(turns: SessionMessage[]): Promise<number> {
      const opening = (gauge ??= open({}));
      try {
        const session = await opening;
        return (await session.measureContextUsage(turns)) / session.contextWindow;
      } catch (error) {
        // A session does not outlive the model's process, so a second try needs a new one.
        if (gauge === opening) gauge = undefined;
        throw error;
      }
    },

    /** The kept conversation where `turns` carry on from it, or else a new one that holds their system turn. */
    async take(turns: readonly SessionMessage[], signal: AbortSignal): Promise<Conversation> {
      const previous = kept;
      kept = undefined;
      if (previous && continues(previous.turns, turns)) return previous;
      previous?.session.destroy();
      const initialPrompts = turns.slice(0, 1);
      return { session: await open({ initialPrompts }, signal), turns: initialPrompts };
    },

    keep(conversation: Conversation) {
      kept = conversation;
    },

    close: () => closed.abort(),
  };
}
