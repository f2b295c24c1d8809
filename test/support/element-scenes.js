export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

export const FIND = {
  name: "find_lamps",
  description: "Search the lamps.",
  inputSchema: { type: "object", properties: { limit: { type: "integer" } } },
  annotations: { readOnlyHint: true },
  result: [
    { id: "p-2040", name: "Desk lamp", price: "$120" },
    { id: "p-2041", name: "Globe lamp", price: "$60" },
  ],
};

export const ADD = {
  name: "add_to_cart",
  title: "Add to cart",
  description: "Puts a lamp in the shopping cart.",
  inputSchema: {
    type: "object",
    properties: {
      product_id: { type: "string", title: "Lamp" },
      quantity: { type: "integer", title: "How many" },
    },
  },
  result: "It is in the cart.",
};

export const MODELS = [
  { id: "large", label: "Large", brief: "The better answers.", bytes: 1_250_000_000, selected: true },
  { id: "small", label: "Small", brief: "The quicker download.", bytes: 365_000_000, cached: true },
];
