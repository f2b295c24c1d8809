import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { checkTarget } from "../../../src/providers/node/target";
import { fileOf, scratch } from "../../cli/support";

test("a new folder may be written to, and one with someone's config may not", async () => {
  await checkTarget(join(await scratch(), "new"));
  await expect(checkTarget(dirname(await fileOf("mine", "config.json")))).rejects.toThrow("another folder");
});
