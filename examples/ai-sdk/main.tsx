import { useChat } from "@ai-sdk/react";
import { createLocalAdapter } from "@webmcp-agents/local-agent";
import { createChatTransport } from "@webmcp-agents/local-agent/ai-sdk";
import { lastAssistantMessageIsCompleteWithApprovalResponses, type DynamicToolUIPart } from "ai";
import { StrictMode, useState, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { items$, tools } from "./list";

/** The page model, as vite.config.ts hosts it. A site that hosts no model passes `PAGE_MODEL` instead. */
declare const LOCAL_MODEL: { url: string };

// Made outside React, which may render a component twice.
const adapter = createLocalAdapter({ model: LOCAL_MODEL.url });
const transport = createChatTransport({ adapter, tools });

const onStatus = (listener: () => void) => adapter.subscribe(listener);

function onItems(listener: () => void) {
  const subscription = items$.subscribe({ next: listener, error: reportError });
  return () => subscription.unsubscribe();
}

function Model() {
  const status = useSyncExternalStore(onStatus, () => adapter.status());
  const download = () => void adapter.prepare().catch(console.warn);
  return (
    <p>
      Model: <span role="status">{status.state}</span> {status.state === "unavailable" && status.reason}
      {status.state === "error" && status.error}
      {status.state === "downloading" && <progress value={status.progress} />}
      {(status.state === "needs-download" || status.state === "error") && (
        <button onClick={download}>Download</button>
      )}
    </p>
  );
}

function List() {
  const items = useSyncExternalStore(onItems, () => items$.getValue());
  return (
    <ul>
      {items.map((item, at) => (
        <li key={at}>{item}</li>
      ))}
    </ul>
  );
}

interface CallProps {
  part: DynamicToolUIPart;
  /** Absent once the conversation has moved on. */
  answer?: (response: { id: string; approved: boolean }) => unknown;
}

function Call({ part, answer }: CallProps) {
  return (
    <div>
      <code>{`${part.toolName}(${JSON.stringify(part.input)})`}</code>{" "}
      {part.state === "approval-requested" && answer ? (
        <>
          <button onClick={() => answer({ id: part.approval.id, approved: true })}>Allow</button>
          <button onClick={() => answer({ id: part.approval.id, approved: false })}>Decline</button>
        </>
      ) : (
        <small>{part.state}</small>
      )}
    </div>
  );
}

function Chat() {
  const [draft, setDraft] = useState("");
  const { messages, status, error, sendMessage, stop, regenerate, addToolApprovalResponse } = useChat({
    transport,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  const busy = status === "submitted" || status === "streaming";
  const answerFor = (id: string) => (id === messages.at(-1)?.id ? addToolApprovalResponse : undefined);
  return (
    <section aria-busy={busy}>
      {messages.map(({ id, role, parts }) => (
        <article key={id} className={role}>
          {parts.map((part, at) => {
            if (part.type === "text") return <p key={at}>{part.text}</p>;
            return part.type === "dynamic-tool" && <Call key={at} part={part} answer={answerFor(id)} />;
          })}
        </article>
      ))}
      {error && <p role="alert">{error.message}</p>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void sendMessage({ text: draft });
          setDraft("");
        }}
      >
        <input aria-label="Message" value={draft} onChange={({ target }) => setDraft(target.value)} />
        <button disabled={busy || !draft.trim()}>Send</button>
        <button type="button" disabled={!busy} onClick={() => void stop()}>
          Stop
        </button>
        <button type="button" disabled={busy || messages.length === 0} onClick={() => void regenerate()}>
          Regenerate
        </button>
      </form>
    </section>
  );
}

createRoot(document.body.appendChild(document.createElement("main"))).render(
  <StrictMode>
    <h1>Shopping list</h1>
    <List />
    <Model />
    <Chat />
  </StrictMode>,
);
