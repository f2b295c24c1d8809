import { afterEach, expect, test, vi } from "vitest";
import { loadCart, saveCart } from "../../demo/shop/stored-cart";

const GLOBES = { product: "globe", color: "red", quantity: 2 };

function storageHolding(text) {
  vi.stubGlobal("localStorage", { getItem: () => text, setItem: (_, value) => (text = value) });
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

test("a saved cart is loaded again", () => {
  storageHolding(null);
  expect(loadCart()).toEqual([]);
  saveCart([GLOBES]);
  expect(loadCart()).toEqual([GLOBES]);
});

test.each(["", "[{", "null", "7", '{"length":1}'])("stored %j gives an empty cart", (text) => {
  storageHolding(text);
  expect(loadCart()).toEqual([]);
});

test("bad lines are dropped, and the rest are kept and joined", () => {
  const faults = [
    { product: "sofa" },
    { color: "pink" },
    ...[0, 1.5, "2", 100].map((quantity) => ({ quantity })),
  ];
  const bad = faults.map((fault) => ({ ...GLOBES, product: "desk", ...fault }));
  storageHolding(JSON.stringify([null, GLOBES, {}, ...bad, GLOBES]));
  expect(loadCart()).toEqual([{ ...GLOBES, quantity: 4 }]);
});

test("blocked storage gives an empty cart, and saving only warns", () => {
  const refuse = () => {
    throw new Error("Access is denied.");
  };
  vi.stubGlobal("localStorage", { getItem: refuse, setItem: refuse });
  const warn = vi.spyOn(console, "warn").mockReturnValue();
  saveCart([GLOBES]);
  expect(warn).toHaveBeenCalledOnce();
  expect(loadCart()).toEqual([]);
});
