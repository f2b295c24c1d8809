import type { ChatModelAdapter, ChatModelRunResult, MessageStatus } from "@assistant-ui/react";
import { distinctUntilChanged, map, scan, takeUntil } from "rxjs";
import { iterate } from "../../shared/operators/iterate";
import { aborted } from "../../shared/operators/abort";
import type { ToolPart } from "../../types/widget";
import { createChatRuntime, type AssistantOptions } from "../chat-runtime";
import { reduceChat, type ChatState } from "../chat-reducer";
import { createResumableRuns } from "../resumable-run";
import { answeredIn, readMessage, writePart } from "./messages";
import { toolsOf } from "./tools";

/** The runtime joins a result to the approved call that it holds. A declined one it has settled by itself. */
const initialState = (answered?: ToolPart): ChatState => ({
  messages: [{ id: "", role: "assistant", parts: answered?.state === "running" ? [answered] : [] }],
  running: true,
});

function statusOf({ running, approval, error }: ChatState): MessageStatus {
  if (approval) return { type: "requires-action", reason: "tool-calls" };
  if (error !== undefined) return { type: "incomplete", reason: "error", error };
  return running ? { type: "running" } : { type: "complete", reason: "stop" };
}

function metadataOf({ messages }: ChatState): Pick<ChatModelRunResult, "metadata"> {
  const provider = messages.at(-1)?.provider;
  return provider ? { metadata: { custom: { provider } } } : {};
}

const toResult = (state: ChatState): ChatModelRunResult => ({
  content: state.messages.flatMap(({ parts }) => parts.map(writePart)),
  status: statusOf(state),
  ...metadataOf(state),
});

/** A model for assistant-ui's `useLocalRuntime` that answers on the device, and runs the tools itself. */
export function createChatModel(options: AssistantOptions): ChatModelAdapter {
  const serve = createResumableRuns(createChatRuntime("createChatModel", options));
  return {
    async *run(request) {
      const { messages, context, abortSignal } = request;
      /* eslint-disable @typescript-eslint/no-deprecated -- The tag marks these as experimental. Nothing else shows an approval. */
      const current = request.unstable_getMessage();
      const thread = request.unstable_threadId;
      /* eslint-enable @typescript-eslint/no-deprecated */
      const answered = answeredIn(current);
      const system = messages.flatMap((each) => (each.role === "system" ? each.content[0].text : []));
      const parts$ = serve({
        thread,
        answered,
        messages: [...messages, current].flatMap(readMessage),
        instructions: [context.system ?? "", ...system].filter(Boolean),
        moreTools: toolsOf(context),
      });
      // A generator cannot be ended while it waits, so Stop has to end the stream.
      yield* iterate(() =>
        parts$.pipe(
          scan(reduceChat, initialState(answered)),
          distinctUntilChanged(),
          map(toResult),
          takeUntil(aborted(abortSignal)),
        ),
      );
    },
  };
}
