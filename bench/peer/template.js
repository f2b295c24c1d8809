const COMPACT = 'tojson(separators=(",", ":"))';

/**
 * ChatML with tools, as short as JSON allows. It writes an earlier step exactly as `writeMove` did, because the
 * peer keeps its cache only when the whole of the last prompt and reply begins the next prompt.
 */
export const TEMPLATE = [
  "{% for message in messages %}",
  "{{ '<|im_start|>' + message.role + '\\n' + message.content }}",
  `{% if loop.first and tools %}{% for tool in tools %}{{ '\\n' + tool.function | ${COMPACT} }}{% endfor %}{% endif %}`,
  "{% for call in message.tool_calls or [] %}",
  `{{ '<tool_call>' + call.function | ${COMPACT} + '</tool_call>' }}`,
  "{% endfor %}",
  "{{ '<|im_end|>\\n' }}",
  "{% endfor %}",
  "{{ '<|im_start|>assistant\\n' }}",
].join("");

export function writeMove({ text, call }) {
  const written = call
    ? `<tool_call>${JSON.stringify({ name: call.name, arguments: call.input })}</tool_call>`
    : "";
  return `${text}${written}<|im_end|>`;
}
