import { excerpt } from "../../../agent/excerpt";
import { KEYWORDS } from "../grammar/notation";
import { copyingCost } from "../guide/copying";
import { isReference } from "../guide/references";
import { situationOf } from "../guide/situation";
import type { Vocabulary } from "../vocabulary";
import type { Caller } from "./guided";
import { oneLine, signature } from "../guide/signature";
import { transcript } from "../guide/transcript";

const RESULT_CHARS = 400;
/** After a signature longer than this, the model has forgotten the request and copies from the signature. */
const REMINDER_AFTER = 150;

/** A model with no tool training is shown one tool, and fills in its arguments as the worked examples do. */
export function untrained(vocabulary: Vocabulary): Caller {
  const render: Caller["render"] = (prompt, [profile]) => {
    const { request, attempts } = situationOf(prompt);
    const { tool, members } = profile!;
    const last = attempts.at(-1);
    const needsText = members.some(
      (member) => member.required && member.shape.kind === "string" && !isReference(member),
    );
    const result =
      last && (last.failed || (needsText && !profile!.looks))
        ? [`Result: ${oneLine(excerpt(last.result, request, RESULT_CHARS))}`]
        : [];
    const before = [...result, `Tool: ${signature(profile!)}`].join("\n");
    const reminder = before.length > REMINDER_AFTER ? [`Request: ${oneLine(request)}`] : [];
    return transcript(vocabulary, prompt, [before, ...reminder, `Call: ${tool.name}`].join("\n"));
  };
  return {
    leanToQuestion: -0.4,
    bar: 0,
    mostShown: 1,
    render,
    async write(reply, prompt, [best]) {
      const { profile, shape } = best!;
      const layout = { before: "", notation: KEYWORDS, after: [""] };
      const { values } = await reply
        .after(render(prompt, [profile]))
        .values(shape, layout, copyingCost(situationOf(prompt), profile, 1));
      return [{ name: profile.tool.name, arguments: values }];
    },
  };
}
