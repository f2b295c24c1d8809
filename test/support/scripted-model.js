import { Grammars } from "../../src/engine/grammar/grammars";
import { proseMask } from "../../src/engine/open-engine";
import { Decoder } from "../../src/engine/decoder";
import { vocabulary } from "./qwen3-vocabulary";

const parts = { vocabulary, grammars: await Grammars.create(vocabulary), proseMask: proseMask(vocabulary) };
const PADDED_SIZE = 151936;

/** A decoder on a model that wants to write `script`, in which control tokens are spelled out. */
export function scriptedDecoder(script) {
  const wanted = vocabulary.encode(vocabulary.fixed(script));
  const asked = [];
  const generated = [];
  const prefixCache = {
    held: () => 0,
    async logitsAfter(tokens) {
      asked.push(tokens.length);
      generated.push(...tokens.slice(generated.length));
      const logits = new Float32Array(PADDED_SIZE).fill(-20);
      logits[wanted[tokens.length] ?? vocabulary.stops[0]] = 0;
      logits[PADDED_SIZE - 1] = 5;
      return logits;
    },
  };
  const decoder = new Decoder({ ...parts, prefixCache }, [], new AbortController().signal);
  return { decoder, asked, generated, wanted };
}

/** Runs a format's `answer` against a script, and collects what comes out. */
export async function answerTo(format, prompt, script) {
  const { decoder, ...rest } = scriptedDecoder(script);
  const [pieces, calls] = [[], []];
  await format.answer(decoder, prompt, {
    text: (piece) => pieces.push(piece),
    call: (call) => calls.push(call),
  });
  return { pieces, text: pieces.join(""), calls, ...rest };
}
