import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { checkOutputFolder } from "../../../src/providers/node/output-folder";
import { fileOf, scratch } from "../../cli/support";

test("a new folder may be written to, and one with someone's config may not", async () => {
  await checkOutputFolder(join(await scratch(), "new"));
  await expect(checkOutputFolder(dirname(await fileOf("mine", "config.json")))).rejects.toThrow(
    "another folder",
  );
});
