import { vi } from "vitest";

/**
 * Installs a `LanguageModel` whose sessions give `answers` in turn. An answer is an object (sent as JSON), an
 * error, or a function that takes the session and returns the pieces.
 */
export function installLanguageModel(...answers) {
  const sessions = [];
  const stored = new Map();

  class Session extends EventTarget {
    contextWindow = 1000;
    destroyed = false;
    prompts = [];

    async measureContextUsage(turns) {
      return turns.reduce((sum, { content }) => sum + content.length, 0);
    }

    async *promptStreaming(input, options) {
      this.prompts.push({ input, ...options });
      const answer = answers.shift();
      if (answer instanceof Error) throw answer;
      for (const piece of typeof answer === "function" ? answer(this) : JSON.stringify(answer)) {
        options.signal.throwIfAborted();
        yield piece;
      }
    }

    destroy() {
      this.destroyed = true;
    }
  }

  const model = {
    sessions,
    availability: vi.fn(async () => "available"),
    create: vi.fn(async (options) => {
      sessions.push(Object.assign(new Session(), { options }));
      return sessions.at(-1);
    }),
  };
  vi.stubGlobal("LanguageModel", model);
  vi.stubGlobal("navigator", { userAgent: "Chrome/156" });
  vi.stubGlobal("localStorage", {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
  });
  return model;
}

export const hangUntilAborted = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
