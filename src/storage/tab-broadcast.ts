import { Observable } from "rxjs";

const CHANNEL = "webmcp-agents-local-agent";

/** Tells every tab of this origin, this one included, to read the manifests again. */
export function announceChange(): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(null);
  channel.close();
}

export const storageChanges$ = new Observable<void>((subscriber) => {
  // Server-side rendering has no IndexedDB, and an open channel would keep its process alive.
  if (typeof indexedDB === "undefined") return;
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = () => subscriber.next();
  return () => channel.close();
});
