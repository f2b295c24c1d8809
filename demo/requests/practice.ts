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

// Model-written and model-labelled, apart from the training chats. Failures here may be read and trained for.

export { instructions, open } from "../tuning/site";

export const tasks = tasksOf({
  single: [
    { say: { "add a mushroom lamp": [add("mushroom")] }, cart: ["1 red mushroom"] },
    { say: { "2x globe, yellow": [add("globe", 2, "yellow")] }, cart: ["2 yellow globe"] },
    {
      say: {
        "Hi! We've just moved and the living room is so gloomy. I'll take the tripod lamp in green.": [
          add("tripod", 1, "green"),
        ],
      },
      cart: ["1 green tripod"],
    },
    { say: { "can u put three paper lanturns in my basket": [add("lantern", 3)] }, cart: ["3 red lantern"] },
    {
      given: [show("pendant")],
      say: { "love it, I'll have one": [add("pendant")] },
      cart: ["1 yellow pendant"],
    },
    {
      given: [show("desk", "red")],
      say: { "a pair of these please": [add("desk", 2)] },
      cart: ["2 red desk"],
    },
    {
      given: [add("globe"), add("desk")],
      say: { "I've gone off the desk lamp, take it out": [remove("desk")] },
      cart: ["1 blue globe"],
    },
    {
      given: [add("lantern", 4), CART],
      say: { "thats one too many lanterns": [remove("lantern", 1)] },
      cart: ["3 red lantern"],
    },
    {
      given: [add("mushroom", 2), add("tripod")],
      say: { "mushroom qty 5": [quantity("mushroom", 5)] },
      cart: ["5 red mushroom", "1 blue tripod"],
    },
    {
      given: [add("pendant"), CART],
      say: { "Could the pendant be blue instead?": [paint("pendant", "blue")] },
      cart: ["1 blue pendant"],
    },
    {
      given: [show("mushroom")],
      say: { "let me see it in yelow": [paint("mushroom", "yellow")] },
      colors: { mushroom: "yellow" },
    },
    {
      given: [add("globe", 1, "red"), add("globe", 2, "green"), CART],
      say: { "drop the red one": [remove("globe", 1, "red")] },
      cart: ["2 green globe"],
    },
    { say: { "I'm in London, can I see prices in my own money?": [currency("GBP")] }, currency: "GBP" },
    { say: { "yen pls": [currency("JPY")] }, currency: "JPY" },
    { say: { "this white background is hurting my eyes": [theme("dark")] }, theme: "dark" },
    { given: [theme("dark")], say: { "turn off dark mode": [theme("light")] }, theme: "light" },
    {
      language: "es",
      say: { "Quiero dos lámparas de escritorio azules": [add("desk", 2, "blue")] },
      cart: ["2 blue desk"],
    },
    {
      language: "es",
      given: [add("tripod"), add("lantern")],
      say: { "quita la del tripode porfa": [remove("tripod")] },
      cart: ["1 red lantern"],
    },
    { language: "es", say: { "precios en libras": [currency("GBP")] }, currency: "GBP" },
    {
      language: "de",
      say: { "Leg mir bitte eine grüne Pilzlampe in den Warenkorb": [add("mushroom", 1, "green")] },
      cart: ["1 green mushroom"],
    },
    {
      language: "de",
      given: [show("globe")],
      say: { "zeig sie mal in rot": [paint("globe", "red")] },
      colors: { globe: "red" },
    },
    { language: "de", say: { "Dunkelmodus an": [theme("dark")] }, theme: "dark" },
  ],
  double: [
    {
      say: { "one desk lamp and two globes": [add("desk"), add("globe", 2)] },
      cart: ["1 green desk", "2 blue globe"],
    },
    { say: { "dark mode + pounds": [theme("dark"), currency("GBP")] }, theme: "dark", currency: "GBP" },
    {
      given: [add("lantern")],
      say: { "swap the lantern for a yellow pendant": [remove("lantern"), add("pendant", 1, "yellow")] },
      cart: ["1 yellow pendant"],
    },
    {
      language: "es",
      given: [show("mushroom")],
      say: { "añádela al carrito y pon los precios en euros": [add("mushroom"), currency("EUR")] },
      cart: ["1 red mushroom"],
      currency: "EUR",
    },
    {
      language: "de",
      given: [add("desk"), add("globe")],
      say: {
        "Die Schreibtischlampe raus und von der Kugellampe insgesamt drei": [
          remove("desk"),
          quantity("globe", 3),
        ],
      },
      cart: ["3 blue globe"],
    },
  ],
  "follow-up": [
    {
      say: { "add a globe lamp": [add("globe")], "actually make that 3": [quantity("globe", 3)] },
      cart: ["3 blue globe"],
    },
    {
      say: {
        "a red desk lamp please": [add("desk", 1, "red")],
        "sorry, meant blue": [paint("desk", "blue")],
      },
      cart: ["1 blue desk"],
    },
    {
      say: { "how much is the tripod?": [show("tripod")], "ok go on then, add it": [add("tripod")] },
      cart: ["1 blue tripod"],
    },
    {
      say: {
        "got anything for a nursery?": [search("nursery")],
        "I'll take two of those in yellow": [add("lantern", 2, "yellow")],
      },
      cart: ["2 yellow lantern"],
    },
    {
      say: { "put a mushroom in the cart": [add("mushroom")], "and another": [add("mushroom")] },
      cart: ["2 red mushroom"],
    },
    { say: { "switch to euros": [currency("EUR")], "no wait, pounds": [currency("GBP")] }, currency: "GBP" },
    {
      say: {
        "add the pendant": [add("pendant")],
        "oops wrong one, I wanted the lantern": [remove("pendant"), add("lantern")],
      },
      cart: ["1 red lantern"],
    },
    {
      say: {
        "show me the desk lamp": [show("desk")],
        "in yellow?": [paint("desk", "yellow")],
        "great, add 2": [add("desk", 2)],
      },
      cart: ["2 yellow desk"],
    },
    {
      say: {
        "add a tripod lamp": [add("tripod")],
        "a globe too": [add("globe")],
        "hmm, lose the first one": [remove("tripod")],
      },
      cart: ["1 blue globe"],
    },
    {
      given: [add("mushroom", 3)],
      say: { "whats in my cart": [CART], "I only need one of them": [quantity("mushroom", 1)] },
      cart: ["1 red mushroom"],
    },
    {
      language: "es",
      say: {
        "añade un farolillo de papel": [add("lantern")],
        "mejor que sean cuatro": [quantity("lantern", 4)],
      },
      cart: ["4 red lantern"],
    },
    {
      language: "de",
      say: {
        "Ich nehme die Pendelleuchte": [add("pendant")],
        "doch lieber in grün": [paint("pendant", "green")],
      },
      cart: ["1 green pendant"],
    },
  ],
  thanks: [
    {
      say: { "add two mushroom lamps": [add("mushroom", 2)], "perfect, cheers": [] },
      cart: ["2 red mushroom"],
    },
    {
      given: [show("lantern")],
      say: { "add this one": [add("lantern")], "my daughter is going to love it": [] },
      cart: ["1 red lantern"],
    },
    {
      language: "es",
      say: { "pon una lámpara globo en la cesta": [add("globe")], "muchas gracias, muy amable": [] },
      cart: ["1 blue globe"],
    },
    {
      language: "de",
      given: [add("desk", 3)],
      say: { "eine Schreibtischlampe weniger bitte": [remove("desk", 1)], "super, danke dir": [] },
      cart: ["2 green desk"],
    },
  ],
  question: [
    { say: { "how much for the pendant": [show("pendant")] }, fact: /\b140\b/ },
    {
      given: [show("tripod")],
      say: { "how tall is this thing?": [show("tripod")] },
      fact: /\b(150|1\.5)(?!\d)/,
    },
    { say: { "whats the mushroom lamp made of": [show("mushroom")] }, fact: /glass/i },
    {
      given: [add("globe", 2), add("lantern")],
      say: { "what's the damage so far?": [CART] },
      fact: /\b160\b/,
    },
    { say: { "is there a warrenty": [TERMS] }, fact: /\b(2|two)[ -]year/i },
    { given: [show("desk")], say: { "is it well rated?": [REVIEWS] }, fact: /4\.7|never sags/i },
    { given: [add("pendant"), ORDER], say: { "where's my order at": [TRACK] }, fact: /pack/i },
    {
      given: [add("tripod"), CART],
      say: { "If I order today, when would it get here?": [TERMS] },
      fact: /\b(3|three)[ -]day/i,
    },
    { say: { "do you sell a floor lamp?": [search("floor")] }, fact: namesFirst("tripod") },
    { language: "es", say: { "¿cuánto cuesta la lámpara de escritorio?": [show("desk")] }, fact: /\b120\b/ },
    {
      language: "de",
      say: { "Wie lange kann ich eine Lampe zurückgeben?": [TERMS] },
      fact: /\b30\b|dreißig/i,
    },
  ],
  "no-action": [
    { given: [add("globe"), CART], say: { "don't check out yet, I'm still looking": [] } },
    { given: [add("desk")], say: { "apply discount code GLOW20": [] } },
    { given: [show("mushroom")], say: { "nice, but don't add it, I need to ask my wife first": [] } },
  ],
  checkout: [
    {
      given: [add("globe", 2), add("desk")],
      say: { "that's everything, I'm ready to pay": [ORDER] },
      cart: [],
      orders: [["2 blue globe", "1 green desk"]],
    },
    {
      language: "es",
      given: [add("lantern"), add("tripod")],
      say: { "vacía el carrito": [EMPTY] },
      cart: [],
    },
    {
      language: "de",
      given: [add("mushroom"), CART],
      say: { "Bestellung abschicken": [ORDER] },
      cart: [],
      orders: [["1 red mushroom"]],
    },
  ],
  suggestion: [
    { say: { "Switch me to euros": [currency("EUR")] }, currency: "EUR" },
    { say: { "Turn on dark mode": [theme("dark")] }, theme: "dark" },
    { say: { "Open the globe lamp": [show("globe")] }, fact: namesFirst("globe") },
    {
      given: [show("globe")],
      say: { "Make it green": [paint("globe", "green")] },
      colors: { globe: "green" },
    },
    { given: [show("globe")], say: { "What do buyers say?": [REVIEWS] }, fact: /4\.6|lovely glow/i },
    { given: [show("globe")], say: { "Add it to my cart": [add("globe")] }, cart: ["1 blue globe"] },
    { given: [add("globe"), CART], say: { "Place my order": [ORDER] }, cart: [], orders: [["1 blue globe"]] },
    { given: [add("globe"), CART], say: { "How long is delivery?": [TERMS] }, fact: /\b(3|three)[ -]day/i },
    { given: [add("globe"), CART], say: { "Empty my cart": [EMPTY] }, cart: [] },
  ],
  phrase: [
    { say: { "add a desk lamp": [add("desk")], "thanks!": [] }, cart: ["1 green desk"] },
    {
      given: [add("globe", 3, "red")],
      say: { "check out please": [ORDER] },
      cart: [],
      orders: [["3 red globe"]],
    },
    { given: [add("desk")], say: { "Can I return the desk lamp?": [TERMS] }, fact: /\b30\b|thirty/i },
    { given: [show("pendant")], say: { "show prices in euros": [currency("EUR")] }, currency: "EUR" },
    {
      language: "es",
      given: [show("globe")],
      say: { "ponlo en modo oscuro": [theme("dark")] },
      theme: "dark",
    },
    {
      say: {
        "Open the globe lamp": [show("globe")],
        "Make it green": [paint("globe", "green")],
        "Add it to my cart": [add("globe")],
      },
      cart: ["1 green globe"],
    },
    { say: { "Which lamp is the cheapest?": [search()] }, fact: namesFirst("lantern") },
  ],
});
