import { expect, it } from "vitest";
import { Vocabulary } from "../../src/engine/vocabulary";

const SPELLINGS = ["<eos>", "<start_of_turn>", "\n", "\n\n", "▁", "a", "b"];

/** Laid out like Gemma's tokenizer, whose line breaks are added tokens. */
const vocabulary = new Vocabulary(
  {
    added_tokens: SPELLINGS.slice(0, 4).map((content, id) => ({ id, content, special: id === 0 })),
    normalizer: { type: "Replace", pattern: { String: " " }, content: "▁" },
    pre_tokenizer: null,
    post_processor: null,
    decoder: {
      type: "Sequence",
      decoders: [{ type: "Replace", pattern: { String: "▁" }, content: " " }, { type: "Fuse" }],
    },
    model: { type: "BPE", vocab: Object.fromEntries(SPELLINGS.map((text, id) => [text, id])), merges: [] },
  },
  {},
  [0],
);

it("takes added tokens that are blank as text, which a reply may write", () => {
  expect(vocabulary.encode(["a\n\nb a\n"])).toEqual([5, 3, 6, 4, 5, 2]);
  expect(vocabulary.decode([5, 3, 6, 4, 5, 2, 6])).toBe("a\n\nb a\nb");
  expect(vocabulary.spellings()).toEqual(["", "", ...SPELLINGS.slice(2)]);
});

it("still takes any other added token as a control token, special or not", () => {
  expect(vocabulary.fixed("<start_of_turn>a\n")).toEqual([1, "a\n"]);
  expect(vocabulary.decode([1, 5, 0])).toBe("a");
});
