import { expect, test } from "vitest";
import { describeModel } from "../../src/models/catalogue";
import { isHubId } from "../../src/models/hub-id";

test("a hub id is owner/name, and never a way out of a folder", () => {
  expect(isHubId("acme/tiny-1.5_b")).toBe(true);
  expect(["tiny", "./tiny", "../tiny", "acme/..", "acme/tiny/", "a/b/c"].filter(isHubId)).toEqual([]);
});

test("the address of a model's page stands for its id", () => {
  expect(describeModel("https://huggingface.co/acme/tiny/").source).toBe("acme/tiny");
});
