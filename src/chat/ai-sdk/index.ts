import type { ChatTransport, UIMessage } from "ai";
import { Subscription, takeUntil, type Observable } from "rxjs";
import { aborted } from "../../shared/operators/abort";
import { createChatRuntime, type AssistantOptions } from "../chat-runtime";
import { createResumableRuns } from "../resumable-run";
import { toChunks } from "./chunks";
import { readMessages } from "./messages";

function toStream<T>(source$: Observable<T>): ReadableStream<T> {
  const subscription = new Subscription();
  return new ReadableStream({
    start: (stream) =>
      subscription.add(
        source$.subscribe({
          next: (value) => stream.enqueue(value),
          error: (cause: unknown) => stream.error(cause),
          complete: () => stream.close(),
        }),
      ),
    cancel: () => subscription.unsubscribe(),
  });
}

/** A transport for the AI SDK's `useChat` that answers on the device, and runs the tools itself. */
export function createChatTransport<Message extends UIMessage = UIMessage>(
  options: AssistantOptions,
): ChatTransport<Message> {
  const serve = createResumableRuns(createChatRuntime("createChatTransport", options));
  return {
    sendMessages({ chatId, messages, abortSignal }) {
      const request = { thread: chatId, ...readMessages(messages) };
      const declinedId = request.answered?.state === "cancelled" ? request.answered.id : undefined;
      return Promise.resolve(
        toStream(serve(request).pipe(toChunks(declinedId), takeUntil(aborted(abortSignal)))),
      );
    },
    // A reply does not outlive its page.
    reconnectToStream: () => Promise.resolve(null),
  };
}
