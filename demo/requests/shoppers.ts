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
import { tasksOf } from "./tasks";

// Model-written and model-labelled, apart from the training chats. They are for choosing between tuning runs.

export { instructions, open } from "../tuning/site";

const THIRTY_DAYS = /\b(?:30|thirty)\b|\b(?:a|one|1) month/i;

export const tasks = tasksOf({
  single: [
    { say: { "tripod. yellow. one.": [add("tripod", 1, "yellow")] }, cart: ["1 yellow tripod"] },
    { say: { "pls ad 2 mushrom lamsp in bleu": [add("mushroom", 2, "blue")] }, cart: ["2 blue mushroom"] },
    {
      say: {
        "My sister has your desk lamp and I kept stealing it all through Christmas, and she says that has to stop, so I suppose I need my own. Hers is green, mine should be red. Pop it in the basket?":
          [add("desk", 1, "red")],
      },
      cart: ["1 red desk"],
    },
    {
      say: { "half a dozen green lanterns for a wedding, into the cart": [add("lantern", 6, "green")] },
      cart: ["6 green lantern"],
    },
    { say: { "GIMME A RED GLOBE": [add("globe", 1, "red")] }, cart: ["1 red globe"] },
    {
      say: { "I don't suppose you could slip a blue pendant into my bag": [add("pendant", 1, "blue")] },
      cart: ["1 blue pendant"],
    },
    {
      say: {
        "we have 3 bedrooms and each one is getting a yellow mushroom lamp, add them": [
          add("mushroom", 3, "yellow"),
        ],
      },
      cart: ["3 yellow mushroom"],
    },
    {
      say: { "i'll take a globe lamp, not the blue tho, the green": [add("globe", 1, "green")] },
      cart: ["1 green globe"],
    },
    { say: { "desk lamp blue x12 for our office thx": [add("desk", 12, "blue")] }, cart: ["12 blue desk"] },
    {
      say: { "can i see what the pendent looks like in red, just looking": [show("pendant", "red")] },
      colors: { pendant: "red" },
    },
    {
      language: "es",
      say: { "ponme un par de lámparas globo verdes porfa": [add("globe", 2, "green")] },
      cart: ["2 green globe"],
    },
    {
      language: "de",
      say: { "Moin, ich hätt gern drei Papierlaternen in Gelb": [add("lantern", 3, "yellow")] },
      cart: ["3 yellow lantern"],
    },
  ],
  described: [
    { say: { "add whichever one costs the least": [search(), add("lantern")] }, cart: ["1 red lantern"] },
    {
      say: { "Just got my bonus. Put your priciest lamp in my cart.": [search(), add("tripod")] },
      cart: ["1 blue tripod"],
    },
    { say: { "the 60 dollar one, add 2": [search(), add("globe", 2)] }, cart: ["2 blue globe"] },
    {
      say: { "ill have the one with three legs, in red": [add("tripod", 1, "red")] },
      cart: ["1 red tripod"],
    },
    {
      say: { "add the toadstool looking thing in green": [add("mushroom", 1, "green")] },
      cart: ["1 green mushroom"],
    },
    {
      say: {
        "I want the one that looks like a little moon. Yellow, obviously. Add it.": [
          search("moon"),
          add("globe", 1, "yellow"),
        ],
      },
      cart: ["1 yellow globe"],
    },
    {
      say: {
        "We've been eating under a bare bulb since March and I can't stand it any more. Add the one that's meant to hang over a dining table.":
          [search("dining"), add("pendant")],
      },
      cart: ["1 yellow pendant"],
    },
    {
      say: {
        "need the adjustable one for my son's homework, add in blue": [
          search("adjustable"),
          add("desk", 1, "blue"),
        ],
      },
      cart: ["1 blue desk"],
    },
    {
      say: {
        "baby's due in May! put your nursery light in the basket, green": [
          search("nursery"),
          add("lantern", 1, "green"),
        ],
      },
      cart: ["1 green lantern"],
    },
    {
      say: {
        "add your bedside lamp, one for my side and one for hers": [search("bedside"), add("mushroom", 2)],
      },
      cart: ["2 red mushroom"],
    },
    {
      say: {
        "no table space and cant drill the ceiling so add the one that stands on the floor": [
          search("floor"),
          add("tripod"),
        ],
      },
      cart: ["1 blue tripod"],
    },
    {
      say: { "of the two ceiling lights I'll take the dearer one": [search("ceiling"), add("pendant")] },
      cart: ["1 yellow pendant"],
    },
    {
      say: {
        "budget is between 70 and 100 bucks, add the lamp that falls in there": [search(), add("mushroom")],
      },
      cart: ["1 red mushroom"],
    },
    {
      language: "es",
      say: { "Añade la más barata que tengáis, en azul": [search(), add("lantern", 1, "blue")] },
      cart: ["1 blue lantern"],
    },
    {
      language: "es",
      say: {
        "quiero la de pie, la de las patas de madera, en verde. al carrito": [add("tripod", 1, "green")],
      },
      cart: ["1 green tripod"],
    },
    {
      language: "de",
      say: { "Leg mir bitte die für 120 Dollar in den Warenkorb": [search(), add("desk")] },
      cart: ["1 green desk"],
    },
  ],
  double: [
    {
      say: { "1 red pendant + 2 green globes": [add("pendant", 1, "red"), add("globe", 2, "green")] },
      cart: ["1 red pendant", "2 green globe"],
    },
    {
      say: {
        "two mushrooms pls, one blue one yellow": [add("mushroom", 1, "blue"), add("mushroom", 1, "yellow")],
      },
      cart: ["1 blue mushroom", "1 yellow mushroom"],
    },
    {
      say: {
        "add a desk lamp and a tripod, both yellow": [add("desk", 1, "yellow"), add("tripod", 1, "yellow")],
      },
      cart: ["1 yellow desk", "1 yellow tripod"],
    },
    {
      say: { "dark mode n add a lantren": [theme("dark"), add("lantern")] },
      cart: ["1 red lantern"],
      theme: "dark",
    },
    {
      say: {
        "I'm over in Leeds, so prices in sterling please, and I'll have a green pendant in the basket while you're at it.":
          [currency("GBP"), add("pendant", 1, "green")],
      },
      cart: ["1 green pendant"],
      currency: "GBP",
    },
    {
      given: [add("globe"), add("lantern", 2)],
      say: { "swap the globe for a green mushroom": [remove("globe"), add("mushroom", 1, "green")] },
      cart: ["2 red lantern", "1 green mushroom"],
    },
    {
      given: [add("desk"), add("pendant")],
      say: { "lose the pendant, and make it 3 desk lamps": [remove("pendant"), quantity("desk", 3)] },
      cart: ["3 green desk"],
    },
    {
      given: [add("tripod"), add("mushroom", 3)],
      say: { "scrap all that, all I want in there is one yellow globe": [EMPTY, add("globe", 1, "yellow")] },
      cart: ["1 yellow globe"],
    },
    {
      say: {
        "add a red tripod. also how many days do i get to send it back": [add("tripod", 1, "red"), TERMS],
      },
      cart: ["1 red tripod"],
      fact: THIRTY_DAYS,
    },
    {
      given: [add("pendant")],
      say: { "add two globes and tell me what that brings the total to": [add("globe", 2), CART] },
      cart: ["1 yellow pendant", "2 blue globe"],
      fact: /\b260\b/,
    },
    {
      language: "es",
      say: {
        "una de escritorio roja y dos farolillos de papel azules, por favor": [
          add("desk", 1, "red"),
          add("lantern", 2, "blue"),
        ],
      },
      cart: ["1 red desk", "2 blue lantern"],
    },
    {
      language: "de",
      given: [add("mushroom"), add("globe")],
      say: {
        "Pilzlampe raus, dafür eine grüne Pendelleuchte rein": [
          remove("mushroom"),
          add("pendant", 1, "green"),
        ],
      },
      cart: ["1 blue globe", "1 green pendant"],
    },
    {
      language: "de",
      say: {
        "Preise in Euro bitte, und pack zwei rote Kugellampen in den Korb": [
          currency("EUR"),
          add("globe", 2, "red"),
        ],
      },
      cart: ["2 red globe"],
      currency: "EUR",
    },
  ],
  edit: [
    {
      given: [add("globe", 3), add("desk")],
      say: { "why are there 3 globes, I only wanted the one": [quantity("globe", 1)] },
      cart: ["1 blue globe", "1 green desk"],
    },
    {
      given: [add("tripod"), add("lantern", 2)],
      say: {
        "Measured the corner again and the tripod is never going to fit. Out it goes, sadly.": [
          remove("tripod"),
        ],
      },
      cart: ["2 red lantern"],
    },
    {
      given: [add("lantern", 3), add("pendant")],
      say: { "double the lanterns": [quantity("lantern", 6)] },
      cart: ["6 red lantern", "1 yellow pendant"],
    },
    {
      given: [add("mushroom", 7), CART],
      say: { "knock 2 off the mushrooms": [remove("mushroom", 2)] },
      cart: ["5 red mushroom"],
    },
    {
      given: [add("desk", 5), CART],
      say: { "desk lamps down to 2": [quantity("desk", 2)] },
      cart: ["2 green desk"],
    },
    {
      given: [add("globe", 2, "green"), add("globe", 1, "red")],
      say: { "remvoe the green ones": [remove("globe", undefined, "green")] },
      cart: ["1 red globe"],
    },
    {
      given: [add("lantern", 2, "blue"), add("lantern", 3, "yellow")],
      say: {
        "the blue lanterns should be green, leave the yellow as is": [paint("lantern", "green", "blue")],
      },
      cart: ["2 green lantern", "3 yellow lantern"],
    },
    {
      given: [add("pendant"), add("globe"), add("desk")],
      say: { "keep the globe, ditch the rest": [remove("pendant"), remove("desk")] },
      cart: ["1 blue globe"],
    },
    {
      given: [add("mushroom"), add("tripod"), CART],
      say: { "over budget. take out the more expensive one": [remove("tripod")] },
      cart: ["1 red mushroom"],
    },
    {
      given: [add("desk", 1, "yellow"), add("pendant", 1, "red")],
      say: { "change the pendant so it matches my desk lamp": [paint("pendant", "yellow")] },
      cart: ["1 yellow desk", "1 yellow pendant"],
    },
    {
      given: [add("globe", 2, "yellow")],
      say: { "my mum wants one too so add another of the same": [add("globe")] },
      cart: ["3 yellow globe"],
    },
    {
      given: [add("lantern", 9), add("tripod", 4)],
      say: { "lol my toddler had the phone, i want none of this. wipe the basket": [EMPTY] },
      cart: [],
    },
    {
      language: "es",
      given: [add("globe", 4), add("desk")],
      say: { "me sobra una lámpara globo, quita solo una": [remove("globe", 1)] },
      cart: ["3 blue globe", "1 green desk"],
    },
    {
      language: "es",
      given: [add("mushroom", 2)],
      say: { "las del carrito mejor en amarillo": [paint("mushroom", "yellow")] },
      cart: ["2 yellow mushroom"],
    },
    {
      language: "de",
      given: [add("lantern", 5), add("tripod")],
      say: { "Fünf Laternen sind zu viel, zwei reichen": [quantity("lantern", 2)] },
      cart: ["2 red lantern", "1 blue tripod"],
    },
  ],
  page: [
    {
      given: [show("tripod", "green")],
      say: { "sold. in the basket it goes": [add("tripod")] },
      cart: ["1 green tripod"],
    },
    {
      given: [show("globe")],
      say: { "this but red, add 4": [add("globe", 4, "red")] },
      cart: ["4 red globe"],
    },
    {
      given: [show("mushroom")],
      say: { "lemme see it in yellow": [paint("mushroom", "yellow")] },
      colors: { mushroom: "yellow" },
    },
    {
      given: [show("lantern")],
      say: {
        "My ceiling is really low, it's an old cottage. How many cm tall is this thing?": [show("lantern")],
      },
      fact: /\b45(?!\d)|forty.five/i,
    },
    {
      given: [add("globe"), show("pendant")],
      say: { "I'll have this instead of the globe": [remove("globe"), add("pendant")] },
      cart: ["1 yellow pendant"],
    },
    {
      given: [add("desk"), add("mushroom"), show("desk")],
      say: { "on second look nah, take this one out of my cart": [remove("desk")] },
      cart: ["1 red mushroom"],
    },
    {
      given: [show("tripod")],
      say: { "gorgeous but way too big for us. add a globe lamp": [add("globe")] },
      cart: ["1 blue globe"],
    },
    {
      language: "es",
      given: [show("pendant", "blue")],
      say: { "me encanta, añade tres de estas": [add("pendant", 3)] },
      cart: ["3 blue pendant"],
    },
    {
      language: "de",
      given: [show("mushroom")],
      say: { "Die da in Grün, zweimal bitte": [add("mushroom", 2, "green")] },
      cart: ["2 green mushroom"],
    },
  ],
  "follow-up": [
    {
      say: { "whats the pendant go for": [show("pendant")], "not bad. add 2": [add("pendant", 2)] },
      cart: ["2 yellow pendant"],
    },
    {
      say: {
        "got anything for a hallway?": [search("hallway")],
        "that'll do, add it in green": [add("globe", 1, "green")],
      },
      cart: ["1 green globe"],
    },
    {
      say: {
        "one blue mushroom in the cart": [add("mushroom", 1, "blue")],
        "same again": [add("mushroom", 1, "blue")],
      },
      cart: ["2 blue mushroom"],
    },
    {
      say: {
        "stick a red desk lamp in": [add("desk", 1, "red")],
        "and a globe in that colour too": [add("globe", 1, "red")],
      },
      cart: ["1 red desk", "1 red globe"],
    },
    { say: { "price of the globe?": [show("globe")], "and the tripod?": [show("tripod")] }, fact: /\b220\b/ },
    {
      say: {
        "what ceiling lamps do u do": [search("ceiling")],
        "add 3 of the cheaper one": [add("lantern", 3)],
      },
      cart: ["3 red lantern"],
    },
    {
      say: { "add 3 green desk lamps": [add("desk", 3, "green")], "whats the damage": [CART] },
      cart: ["3 green desk"],
      fact: /\b360\b/,
    },
    {
      say: {
        "open the tripod": [show("tripod")],
        "how's it rated?": [REVIEWS],
        "ok you've convinced me, add a yellow one": [add("tripod", 1, "yellow")],
      },
      cart: ["1 yellow tripod"],
    },
    {
      say: {
        "a yellow lantern for my cart please": [add("lantern", 1, "yellow")],
        "plus a blue one": [add("lantern", 1, "blue")],
      },
      cart: ["1 yellow lantern", "1 blue lantern"],
    },
    {
      language: "es",
      say: { "¿cuánto vale la lámpara seta?": [show("mushroom")], "vale, ponme dos": [add("mushroom", 2)] },
      cart: ["2 red mushroom"],
    },
    {
      language: "de",
      say: {
        "Zeig mal die Schreibtischlampe": [show("desk")],
        "passt, einmal in Blau in den Warenkorb": [add("desk", 1, "blue")],
      },
      cart: ["1 blue desk"],
    },
  ],
  correction: [
    {
      say: { "add 3 pendants": [add("pendant", 3)], "*2": [quantity("pendant", 2)] },
      cart: ["2 yellow pendant"],
    },
    {
      say: {
        "green globe in the basket": [add("globe", 1, "green")],
        "ugh wife says yellow": [paint("globe", "yellow")],
      },
      cart: ["1 yellow globe"],
    },
    {
      say: {
        "add a blue desk lamp": [add("desk", 1, "blue")],
        "sorry, brain not working, I meant the tripod. same colour": [
          remove("desk"),
          add("tripod", 1, "blue"),
        ],
      },
      cart: ["1 blue tripod"],
    },
    {
      given: [add("globe")],
      say: { "throw in 2 lanterns": [add("lantern", 2)], "no wait undo that": [remove("lantern")] },
      cart: ["1 blue globe"],
    },
    {
      say: { "add four red mushrooms, no hang on, three, and green not red": [add("mushroom", 3, "green")] },
      cart: ["3 green mushroom"],
    },
    {
      given: [add("pendant", 2, "red"), add("desk")],
      say: {
        "delete the pendants": [remove("pendant")],
        "oops, put both red ones back": [add("pendant", 2, "red")],
      },
      cart: ["2 red pendant", "1 green desk"],
    },
    {
      say: { "prices in yen": [currency("JPY")], "that was a mistake, euros": [currency("EUR")] },
      currency: "EUR",
    },
    {
      say: { "add 11 globes": [add("globe", 11)], "typo!! just 1": [quantity("globe", 1)] },
      cart: ["1 blue globe"],
    },
    {
      language: "es",
      say: {
        "agrega una lámpara trípode roja": [add("tripod", 1, "red")],
        "uy no, perdón, la quería verde": [paint("tripod", "green")],
      },
      cart: ["1 green tripod"],
    },
    {
      language: "de",
      say: {
        "zwei Pilzlampen in den Warenkorb": [add("mushroom", 2)],
        "Quatsch, ich meinte vier insgesamt": [quantity("mushroom", 4)],
      },
      cart: ["4 red mushroom"],
    },
  ],
  thanks: [
    {
      say: { "add a green tripod": [add("tripod", 1, "green")], "ta, ur a star": [] },
      cart: ["1 green tripod"],
    },
    {
      given: [add("lantern", 4)],
      say: {
        "one lantern fewer": [remove("lantern", 1)],
        "Perfect, three is just right. Thank you so much!": [],
      },
      cart: ["3 red lantern"],
    },
    {
      given: [add("desk"), add("globe")],
      say: { "Thanks for the help. I'll sleep on it and maybe pay tomorrow.": [] },
    },
    {
      say: { "2 blue pendants in my bag": [add("pendant", 2, "blue")], "👍 thx": [] },
      cart: ["2 blue pendant"],
    },
    {
      language: "de",
      say: { "eine gelbe Kugellampe in den Korb": [add("globe", 1, "yellow")], "super, dank dir!": [] },
      cart: ["1 yellow globe"],
    },
  ],
  question: [
    { say: { "if i ordered a tripod how many days til it gets here": [TERMS] }, fact: /\b(?:3|three)\b/i },
    {
      say: {
        "My last lamp, not one of yours, died after five weeks and the shop just shrugged. How long are yours covered for?":
          [TERMS],
      },
      fact: /\b(?:2|two)\b.{0,8}(?:year|yr)|\b24.months?|couple of years/i,
    },
    {
      given: [add("pendant")],
      say: { "say i buy this and hate it, how long have i got to return it": [TERMS] },
      fact: THIRTY_DAYS,
    },
    {
      given: [add("mushroom", 2), add("globe")],
      say: { "dont order yet!! just tell me the total": [CART] },
      fact: /\b220\b/,
    },
    { say: { "desk lamp how much": [show("desk")] }, fact: /\b120\b/ },
    { say: { "whats the pendant made out of": [show("pendant")] }, fact: /alumin/i },
    { say: { "which one's easiest on the wallet?": [search()] }, fact: /lantern/i },
    {
      say: { "Would the tripod fit under a sloping roof? I need its height in cm.": [show("tripod")] },
      fact: /\b150(?!\d)|\b1[.,]50?\s?m/i,
    },
    {
      given: [add("lantern", 7), add("desk")],
      say: { "lost count, how many lanterns am i at": [CART] },
      fact: /\b(?:7|seven)\b/i,
    },
    {
      given: [add("globe", 2), ORDER],
      say: { "paid for my globes earlier, any sign of them?": [TRACK] },
      fact: /pack|prepar/i,
    },
    {
      given: [add("tripod")],
      say: {
        "My husband keeps telling me to remove the tripod but it's staying. Remind me what it costs?": [
          show("tripod"),
        ],
      },
      fact: /\b220\b/,
    },
    {
      say: { "before I add anything, what's the price of the mushroom one": [show("mushroom")] },
      fact: /\b(?:80|eighty)\b/i,
    },
    {
      language: "es",
      say: { "oye y cuántos días tarda en llegar a Sevilla?": [TERMS] },
      fact: /\b(?:3|tres|three)\b/i,
    },
    {
      language: "de",
      given: [add("pendant", 2)],
      say: { "Noch nicht bestellen, was kostet das alles zusammen?": [CART] },
      fact: /\b280\b/,
    },
  ],
  checkout: [
    { given: [add("globe", 2)], say: { "k ring me up": [ORDER] }, cart: [], orders: [["2 blue globe"]] },
    {
      given: [add("desk"), add("lantern"), CART],
      say: {
        "Right, I've dithered long enough and the kettle's on. Take my money, place the order.": [ORDER],
      },
      cart: [],
      orders: [["1 green desk", "1 red lantern"]],
    },
    {
      given: [add("mushroom", 1, "yellow")],
      say: { "chekout pls": [ORDER] },
      cart: [],
      orders: [["1 yellow mushroom"]],
    },
    {
      say: { "add a green pendant and check out straight away": [add("pendant", 1, "green"), ORDER] },
      cart: [],
      orders: [["1 green pendant"]],
    },
    {
      given: [add("tripod"), add("globe")],
      say: { "drop the tripod then pay for whats left": [remove("tripod"), ORDER] },
      cart: [],
      orders: [["1 blue globe"]],
    },
    {
      given: [add("lantern", 3)],
      say: { "what do I owe": [CART], "fine, put the order through": [ORDER] },
      cart: [],
      orders: [["3 red lantern"]],
    },
    {
      language: "es",
      given: [add("desk", 2, "red")],
      say: { "listo, eso es todo, quiero pagar ya": [ORDER] },
      cart: [],
      orders: [["2 red desk"]],
    },
    {
      language: "de",
      given: [add("tripod", 1, "yellow")],
      say: { "So, das war's. Bestellung bitte abschicken.": [ORDER] },
      cart: [],
      orders: [["1 yellow tripod"]],
    },
  ],
  settings: [
    { say: { "it's 2am and this white page is frying my eyes": [theme("dark")] }, theme: "dark" },
    {
      given: [theme("dark")],
      say: { "cant read a thing on this black background, change it": [theme("light")] },
      theme: "light",
    },
    {
      say: { "Dollars mean nothing to me, I live in Osaka. Can you show our money?": [currency("JPY")] },
      currency: "JPY",
    },
    { given: [currency("GBP"), add("globe")], say: { "back to $ pls": [currency("USD")] }, currency: "USD" },
    {
      language: "es",
      say: { "no me aclaro con los dólares, ponlo en euros": [currency("EUR")] },
      currency: "EUR",
    },
    {
      language: "de",
      say: { "Die Seite blendet total, geht das auch in dunkel?": [theme("dark")] },
      theme: "dark",
    },
  ],
});
