import * as ui from "@assistant-ui/react";
import { installWebMCP } from "@w3c/webmcp-polyfill";
import { createElement as h, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createLocalAdapter } from "../../src";
import { createChat, webMcpTools } from "../../src/chat";
import { createChatModel } from "../../src/chat/assistant-ui";

window.prompts = [];
window.ran = [];

/** A model that says each line of `script` in turn. After a line that ends in "…" it waits to be stopped. */
function play(script, state = "available") {
  const provider = {
    id: "scripted",
    label: "Scripted",
    availability: async () => ({ state }),
    prepare: async () => void (state = "available"),
    generate(request) {
      const text = script[window.prompts.push(request) - 1];
      request.onToken(text);
      return text.endsWith("…") ? new Promise(() => {}) : Promise.resolve({ text });
    },
  };
  return (window.adapter = createLocalAdapter({ providers: [provider] }));
}

window.openChat = (script) => {
  installWebMCP();
  window.chat = createChat({ adapter: play(script), tools: webMcpTools(), restore: sessionStorage.chat });
  window.chat.state$.subscribe((state) => (sessionStorage.chat = JSON.stringify(state)));
};

const recording = (name) => (input) => (window.ran.push([name, input]), `${name} ran`);

const button = (label, onClick) => h("button", { onClick }, label);

const Call = ({ toolName, result, status, respondToApproval }) =>
  h(
    "div",
    { className: "call" },
    h("code", null, `${toolName}: ${JSON.stringify(result)}`),
    status.type === "requires-action" && button("Allow", () => respondToApproval({ approved: true })),
    status.type === "requires-action" && button("Decline", () => respondToApproval({ approved: false })),
  );

const Message = () =>
  h(
    ui.MessagePrimitive.Root,
    null,
    h(ui.MessagePrimitive.Parts, { components: { tools: { Fallback: Call } } }),
    h(ui.ActionBarPrimitive.Reload, null, "Reload"),
  );

function Thread({ model }) {
  window.runtime = ui.useLocalRuntime(model);
  return h(
    ui.AssistantRuntimeProvider,
    { runtime: window.runtime },
    h(ui.ThreadPrimitive.Messages, { components: { Message } }),
    h(
      ui.ComposerPrimitive.Root,
      null,
      h(ui.ComposerPrimitive.Input),
      h(ui.ComposerPrimitive.Send, null, "Send"),
      h(ui.ComposerPrimitive.Cancel, null, "Stop"),
    ),
  );
}

window.openThread = (script, state) => {
  const tools = [
    { name: "buy", description: "Buy.", execute: recording("buy") },
    { name: "look", description: "Look.", annotations: { readOnlyHint: true }, execute: recording("look") },
  ];
  const model = createChatModel({ adapter: play(script, state), tools });
  createRoot(document.querySelector("main")).render(h(StrictMode, null, h(Thread, { model })));
};
