import {
  add,
  CART,
  currency,
  EMPTY,
  ORDER,
  paint,
  quantity,
  remove,
  REVIEWS,
  search,
  show,
  TERMS,
  theme,
  TRACK,
} from "./calls";
import { namesFirst, tasksOf } from "./tasks";

// Model-written and model-labelled, apart from the training chats. This set gives the reported figure, so its
// requests and failures must not be read for training: practice.ts is there for that.

export { instructions, open } from "../tuning/site";

export const tasks = tasksOf({
  single: [
    { say: { "I'd like to get the pendant lamp, please.": [add("pendant")] }, cart: ["1 yellow pendant"] },
    { say: { "need 4 green lanterns": [add("lantern", 4, "green")] }, cart: ["4 green lantern"] },
    {
      say: {
        "My son starts uni next month and has nothing to study by, so pop a blue desk lamp in the bag for me":
          [add("desk", 1, "blue")],
      },
      cart: ["1 blue desk"],
    },
    { say: { "ad 2 mushrom lamps to cart": [add("mushroom", 2)] }, cart: ["2 red mushroom"] },
    {
      given: [show("tripod", "yellow")],
      say: { "yep this is the one. into the basket": [add("tripod")] },
      cart: ["1 yellow tripod"],
    },
    {
      given: [add("desk"), show("globe")],
      say: { "gimme half a dozen of this one": [add("globe", 6)] },
      cart: ["1 green desk", "6 blue globe"],
    },
    {
      given: [add("tripod"), add("mushroom"), CART],
      say: { "The tripod is over my budget so it'll have to go": [remove("tripod")] },
      cart: ["1 red mushroom"],
    },
    {
      given: [add("pendant", 2), add("lantern")],
      say: { "delete pendants": [remove("pendant")] },
      cart: ["1 red lantern"],
    },
    {
      given: [add("globe", 5), CART],
      say: { "cut it down to two": [quantity("globe", 2)] },
      cart: ["2 blue globe"],
    },
    {
      given: [add("desk", 2), add("globe")],
      say: { "one more desk lamp on top of what i have": [add("desk")] },
      cart: ["3 green desk", "1 blue globe"],
    },
    {
      given: [add("mushroom", 2), add("lantern")],
      say: { "red won't go with our bedding, change the mushrooms to green": [paint("mushroom", "green")] },
      cart: ["2 green mushroom", "1 red lantern"],
    },
    {
      given: [show("pendant")],
      say: { "switch the colour to red": [paint("pendant", "red")] },
      colors: { pendant: "red" },
    },
    {
      given: [currency("JPY")],
      say: { "no idea what these numbers mean, put it back to US dollars": [currency("USD")] },
      currency: "USD",
    },
    { say: { "change curency to GBP": [currency("GBP")] }, currency: "GBP" },
    { given: [show("lantern")], say: { "night mode on pls": [theme("dark")] }, theme: "dark" },
    {
      given: [theme("dark")],
      say: { "I can barely read on this black page, can you brighten it up": [theme("light")] },
      theme: "light",
    },
    {
      language: "es",
      given: [show("lantern")],
      say: { "me llevo tres de estas": [add("lantern", 3)] },
      cart: ["3 red lantern"],
    },
    {
      language: "es",
      given: [add("desk"), CART],
      say: { "Cámbiame la lámpara a color amarillo": [paint("desk", "yellow")] },
      cart: ["1 yellow desk"],
    },
    {
      language: "es",
      given: [theme("dark")],
      say: { "prefiero el tema claro": [theme("light")] },
      theme: "light",
    },
    {
      language: "de",
      say: { "ich hätte gern zwei rote Kugellampen": [add("globe", 2, "red")] },
      cart: ["2 red globe"],
    },
    {
      language: "de",
      given: [add("lantern"), add("desk")],
      say: { "Die Papierlaterne brauche ich doch nicht": [remove("lantern")] },
      cart: ["1 green desk"],
    },
    { language: "de", say: { "Kannst du auf Euro umstellen?": [currency("EUR")] }, currency: "EUR" },
  ],
  double: [
    {
      say: {
        "I want a red tripod, plus a blue lantern for the kids' room": [
          add("tripod", 1, "red"),
          add("lantern", 1, "blue"),
        ],
      },
      cart: ["1 red tripod", "1 blue lantern"],
    },
    {
      given: [add("globe"), add("pendant")],
      say: { "get rid of the globe and bump the pendant to 2": [remove("globe"), quantity("pendant", 2)] },
      cart: ["2 yellow pendant"],
    },
    {
      given: [show("desk")],
      say: { "stick this in my cart then go dark theme": [add("desk"), theme("dark")] },
      cart: ["1 green desk"],
      theme: "dark",
    },
    {
      language: "es",
      say: { "agrega una lámpara colgante y dos lámparas globo": [add("pendant"), add("globe", 2)] },
      cart: ["1 yellow pendant", "2 blue globe"],
    },
    {
      language: "de",
      say: { "Preise in Yen und dunkles Design, bitte": [currency("JPY"), theme("dark")] },
      currency: "JPY",
      theme: "dark",
    },
  ],
  "follow-up": [
    {
      say: { "5 paper lanterns please": [add("lantern", 5)], "whoops typo, 4": [quantity("lantern", 4)] },
      cart: ["4 red lantern"],
    },
    {
      say: {
        "I'll have a tripod lamp": [add("tripod")],
        "on second thought I'd rather have it red": [paint("tripod", "red")],
      },
      cart: ["1 red tripod"],
    },
    {
      say: {
        "tell me about the mushroom one": [show("mushroom")],
        "sounds good, I'll take it": [add("mushroom")],
      },
      cart: ["1 red mushroom"],
    },
    {
      say: {
        "looking for something for my office": [search("office")],
        "that'll do, put one in my cart": [add("desk")],
      },
      cart: ["1 green desk"],
    },
    {
      say: {
        "add a green globe": [add("globe", 1, "green")],
        "same again but yellow": [add("globe", 1, "yellow")],
      },
      cart: ["1 green globe", "1 yellow globe"],
    },
    {
      given: [add("pendant"), add("desk")],
      say: {
        "remove the pendant": [remove("pendant")],
        "argh no, put it back, and take out the desk lamp instead": [add("pendant"), remove("desk")],
      },
      cart: ["1 yellow pendant"],
    },
    {
      say: { "can I have the prices in pounds": [currency("GBP")], "and now in yen": [currency("JPY")] },
      currency: "JPY",
    },
    {
      say: {
        "add a blue pendant to my basket": [add("pendant", 1, "blue")],
        "is shipping free?": [TERMS],
        "oh nice, make it two then": [quantity("pendant", 2)],
      },
      cart: ["2 blue pendant"],
    },
    {
      given: [add("globe")],
      say: {
        "also a desk lamp": [add("desk")],
        "scrap that": [remove("desk")],
        "give me a mushroom lamp instead": [add("mushroom")],
      },
      cart: ["1 blue globe", "1 red mushroom"],
    },
    {
      given: [show("lantern")],
      say: {
        "does it come in blue?": [show("lantern")],
        "then 3 blue ones please": [add("lantern", 3, "blue")],
      },
      cart: ["3 blue lantern"],
    },
    {
      language: "es",
      say: {
        "enséñame la lámpara trípode": [show("tripod")],
        "vale, ponme una en verde en el carrito": [add("tripod", 1, "green")],
      },
      cart: ["1 green tripod"],
    },
    {
      language: "de",
      say: {
        "drei Schreibtischlampen in den Korb": [add("desk", 3)],
        "nee, zwei reichen": [quantity("desk", 2)],
      },
      cart: ["2 green desk"],
    },
  ],
  thanks: [
    {
      say: { "one yellow mushroom lamp for me": [add("mushroom", 1, "yellow")], "ty!!": [] },
      cart: ["1 yellow mushroom"],
    },
    {
      given: [add("lantern", 3)],
      say: { "take one lantern off": [remove("lantern", 1)], "wow that was easy, have a nice day": [] },
      cart: ["2 red lantern"],
    },
    {
      language: "es",
      given: [show("pendant")],
      say: { "agrégala a mi carrito": [add("pendant")], "genial, va a quedar preciosa en el comedor": [] },
      cart: ["1 yellow pendant"],
    },
    {
      language: "de",
      given: [show("tripod")],
      say: { "die kommt in den Warenkorb": [add("tripod")], "Vielen Dank für die Hilfe!": [] },
      cart: ["1 blue tripod"],
    },
  ],
  question: [
    { say: { "mushroom lamp price?": [show("mushroom")] }, fact: /\b80\b/ },
    { say: { "I've only got a low shelf. What height is the globe?": [show("globe")] }, fact: /\b24(?!\d)/ },
    { given: [show("desk")], say: { "what material is this": [show("desk")] }, fact: /steel/i },
    {
      given: [add("pendant"), add("mushroom", 2)],
      say: { "how much would I be paying altogether": [CART] },
      fact: /\b300\b/,
    },
    {
      given: [add("globe")],
      say: { "if I end up hating it, how long do I have to send it back?": [TERMS] },
      fact: /\b30\b|thirty/i,
    },
    { given: [show("lantern")], say: { "how many stars did ppl give it": [REVIEWS] }, fact: /4\.4/ },
    { given: [add("desk", 2), ORDER], say: { "Any news on the lamps I bought?": [TRACK] }, fact: /pack/i },
    { say: { "do u charge for delivery to australia": [TERMS] }, fact: /free|no (extra )?(charge|cost)/i },
    { say: { "which of your lamps is made of wood?": [search("wood")] }, fact: namesFirst("tripod") },
    { language: "es", say: { "cuantos dias tarda el envio": [TERMS] }, fact: /\b(3|tres|three)\b/i },
    {
      language: "de",
      given: [show("tripod")],
      say: { "Was kostet die denn?": [show("tripod")] },
      fact: /\b220\b/,
    },
  ],
  "no-action": [
    { given: [add("tripod"), add("lantern"), CART], say: { "whatever you do, do not empty my basket": [] } },
    { given: [add("pendant")], say: { "can you gift wrap it and add a birthday note": [] } },
    { say: { "I don't want dark mode, it's fine as it is": [] } },
  ],
  checkout: [
    {
      given: [add("desk"), add("mushroom", 2), CART],
      say: { "wipe the lot, I'm starting over": [EMPTY] },
      cart: [],
    },
    {
      language: "es",
      given: [add("pendant", 2)],
      say: { "listo, quiero pagar ya": [ORDER] },
      cart: [],
      orders: [["2 yellow pendant"]],
    },
    {
      language: "de",
      given: [add("globe"), add("lantern")],
      say: { "Das wär's, ich möchte jetzt bezahlen": [ORDER] },
      cart: [],
      orders: [["1 blue globe", "1 red lantern"]],
    },
  ],
});
