import type { Session, SessionOptions, SessionMessage } from "./language-model";

/** A session, and the messages that it has read or written. */
export interface OpenSession {
  readonly session: Session;
  readonly messages: readonly SessionMessage[];
}

/** Whether `messages` extends `known`, with something new to answer. */
const continues = (known: readonly SessionMessage[], messages: readonly SessionMessage[]) =>
  known.length < messages.length &&
  known.every(({ role, content }, at) => role === messages[at]?.role && content === messages[at].content);

/** Reuses a session from step to step while any run is active, and destroys all of them when `idle` aborts. */
export function createSessions(
  start: (options: SessionOptions, signal: AbortSignal) => Promise<Session>,
  idle: AbortSignal,
) {
  let measuringSession: Promise<Session> | undefined;
  let kept: OpenSession | undefined;

  async function open(options: SessionOptions, signal = idle) {
    const session = await start(options, AbortSignal.any([signal, idle]));
    idle.addEventListener("abort", () => session.destroy());
    return session;
  }

  return {
    /** The share of the context window that `messages` would fill, as an empty session measures it. */
    async measure(messages: SessionMessage[]): Promise<number> {
      const starting = (measuringSession ??= open({}));
      try {
        const session = await starting;
        return (await session.measureContextUsage(messages)) / session.contextWindow;
      } catch (error) {
        // A session does not outlive the model's process, so a second try needs a new one.
        if (measuringSession === starting) measuringSession = undefined;
        throw error;
      }
    },

    /** The kept session where `messages` extend it, or else a new one that holds their system message. */
    async take(messages: readonly SessionMessage[], signal: AbortSignal): Promise<OpenSession> {
      const previous = kept;
      kept = undefined;
      if (previous && continues(previous.messages, messages)) return previous;
      previous?.session.destroy();
      const initialPrompts = messages.slice(0, 1);
      return { session: await open({ initialPrompts }, signal), messages: initialPrompts };
    },

    keep(used: OpenSession) {
      kept = used;
    },
  };
}
