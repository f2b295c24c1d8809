import { describe, expect, test } from "vitest";
import { loadWording } from "../../src/element/languages";
import { UI } from "../../src/element/wording";
import { ENGLISH } from "../../src/shared/wording";

const SOURCE = { ...ENGLISH, ...UI };

const placeholders = (table) =>
  Object.fromEntries(Object.entries(table).map(([code, text]) => [code, text.match(/\{.*?\}/g)?.sort()]));

describe.each(["es", "fr-CA", "de", "pt_BR", "JA", "zh-Hans"])("the translation for %s", (tag) => {
  test("has every code, each with the placeholders of the English", async () => {
    expect(placeholders(await loadWording(tag))).toStrictEqual(placeholders(SOURCE));
  });

  test("leaves no sentence empty or in English", async () => {
    const untranslated = Object.entries(await loadWording(tag)).filter(
      ([code, text]) => !text.trim() || (text === SOURCE[code] && text.includes(" ")),
    );
    expect(untranslated).toEqual([]);
  });
});

test.each(["en", "", "ko", "constructor"])("there is none for %j", async (tag) => {
  expect(await loadWording(tag)).toBeUndefined();
});
