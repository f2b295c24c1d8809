import { expect, test } from "vitest";
import { open } from "../../demo/tuning/site";

test("the site module follows the shop, and each opening is fresh", () => {
  const site = open();
  site.call("open_product", { product: "globe" });
  expect(site.call("add_to_cart", { product: "globe" }).content[0].text).toContain("Added 1 blue Globe lamp");
  expect(site.state.cart).toHaveLength(1);
  expect(site.tools.at(-1).name).toBe("get_reviews");
  expect(site.describePage(undefined)).toContain("looking at the Globe lamp");
  expect(open().state.cart).toEqual([]);
});
