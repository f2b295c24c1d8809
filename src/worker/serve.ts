import { sentenceOf } from "../shared/wording/cause";
import { downloadModel } from "./downloads";
import { createEngineHost } from "./engine-host";
import {
  type Command,
  type Failed,
  type WorkerMessage,
  type PageMessage,
  WorkerError,
  type WorkerJob,
} from "./protocol";

interface Scope {
  addEventListener(type: "message", listener: (event: MessageEvent<PageMessage>) => void): void;
  postMessage(message: WorkerMessage): void;
}

const describe = (error: unknown): Failed => ({
  type: "failed",
  name: error instanceof Error ? error.name : "Error",
  sentence: sentenceOf(error, "model.failed"),
  fault: error instanceof WorkerError ? error.fault : undefined,
});

/** Answers the page's requests, for the life of the worker. */
export function serve(scope: Scope): void {
  const host = createEngineHost();
  const running = new Map<string, AbortController>();

  function perform(command: Command, job: WorkerJob): Promise<unknown> {
    const { signal, report } = job;
    const onRead = () => report({ type: "read" });
    switch (command.type) {
      case "download":
        return downloadModel(command, job).then(() => host.onDownloaded(command.setup));
      case "load":
        return host.use(command.setup, job, () => undefined);
      case "fits":
        return host.use(command.setup, job, (engine) => engine.fits(command.prompt));
      case "warm":
        return host.use(command.setup, job, (engine) => engine.warm(command.prefix, signal, onRead));
      case "generate":
        return host.use(command.setup, job, (engine) =>
          engine.generate(command.prompt, signal, (piece) => report({ type: "token", piece }), onRead),
        );
      case "unload":
        return host.unload();
    }
  }

  async function answer(id: string, command: Command) {
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const report: WorkerJob["report"] = (update) => scope.postMessage({ id, ...update });
      const result = await perform(command, { signal: controller.signal, report });
      scope.postMessage({ id, type: "done", result });
    } catch (error) {
      scope.postMessage({ id, ...describe(error) });
    } finally {
      running.delete(id);
    }
  }

  scope.addEventListener("message", ({ data: request }) => {
    if (request.type === "cancel") running.get(request.id)?.abort();
    else void answer(request.id, request);
  });
}
