const QUESTION = { role: "user", content: "?" };

/**
 * What the model would write for a move, as its own template renders it. The peer keeps its cache only when the whole
 * of the last prompt and reply begins the next prompt, and the template's own wording is what makes that so.
 */
export function writeMove(tokenizer, { text, call }) {
  const tool_calls = call && [{ type: "function", function: { name: call.name, arguments: call.input } }];
  const render = (messages, add_generation_prompt) =>
    tokenizer.apply_chat_template(messages, { tokenize: false, add_generation_prompt });
  const answered = render([QUESTION, { role: "assistant", content: text, tool_calls }], false);
  return answered.slice(render([QUESTION], true).length).trimEnd();
}
