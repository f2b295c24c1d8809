import { oneLine, signature } from "../guide/signature";
import { exchange, requestLine, transcript } from "../guide/transcript";
import { writeCalls } from "../guide/values/calls";
import { KEYWORDS } from "../guide/values/notation";
import { Pen } from "../guide/values/pen";
import { resultToShow } from "../guide/values/result";
import type { Vocabulary } from "../vocabulary";
import type { Caller } from "./guided";

/** After a signature longer than this, the model has forgotten the request and copies from the signature. */
const REMINDER_AFTER = 150;

/** A model with no tool training is shown one tool, and fills in its arguments as the worked examples do. */
export function untrained(vocabulary: Vocabulary): Caller {
  const render: Caller["render"] = ({ situation }, profile, result) => {
    const before = [...(result ? [`Result: ${oneLine(result)}`] : []), `Tool: ${signature(profile)}`].join(
      "\n",
    );
    const reminder = before.length > REMINDER_AFTER ? [requestLine(situation.request)] : [];
    return transcript(vocabulary, [...exchange(situation), before, ...reminder, ""]);
  };
  return {
    leanToQuestion: -0.4,
    bar: 0,
    trusted: false,
    render,
    write(reply, brief) {
      const { option } = brief;
      const pen = new Pen(reply, render(brief, option.profile, resultToShow(brief)), KEYWORDS.pad);
      const first = `Call: ${option.profile.tool.name}`;
      const script = { notation: KEYWORDS, first, between: `\n${first}`, end: "\n\nRequest" };
      return writeCalls(pen, brief, script);
    },
  };
}
