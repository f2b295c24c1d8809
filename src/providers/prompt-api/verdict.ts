const KEY = "local-agent:prompt-api-broken";

/** Why the model was found not to run in this version of the browser, if it was. */
export function recallBroken(): string | undefined {
  try {
    const [browser, reason] = JSON.parse(localStorage.getItem(KEY) ?? "[]") as string[];
    return browser === navigator.userAgent ? reason : undefined;
  } catch {
    return undefined;
  }
}

export function rememberBroken(reason: string): void {
  try {
    localStorage.setItem(KEY, JSON.stringify([navigator.userAgent, reason]));
  } catch {
    // Storage can be blocked or full. The next visit then finds out again.
  }
}
