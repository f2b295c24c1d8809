import { phrase, type Phrase } from "./language";
import type { Quality } from "./subjects";

interface Wording {
  low: Phrase;
  high: Phrase;
  question: Phrase;
}

// Outside English the words agree with "opción", "Option" and "option", so subjects need no gender.
export const QUALITIES: Record<Quality, Wording> = {
  price: {
    low: phrase(
      "cheapest|cheapest|least expensive|lowest-priced|most affordable",
      "más barata|más económica",
      "günstigste|billigste",
      "la moins chère",
    ),
    high: phrase("most expensive|dearest|priciest", "más cara", "teuerste", "la plus chère"),
    question: phrase(
      "how much is {name}?|what does {name} cost?|price of {name}?",
      "¿cuánto cuesta {name}?",
      "was kostet {name}?",
      "combien coûte {name} ?",
    ),
  },
  weight: {
    low: phrase("lightest|lightest|least heavy", "más ligera", "leichteste", "la plus légère"),
    high: phrase("heaviest", "más pesada", "schwerste", "la plus lourde"),
    question: phrase(
      "how heavy is {name}?|what does {name} weigh?",
      "¿cuánto pesa {name}?",
      "wie schwer ist {name}?",
      "combien pèse {name} ?",
    ),
  },
  size: {
    low: phrase("smallest", "más pequeña", "kleinste", "la plus petite"),
    high: phrase("largest|biggest", "más grande", "größte", "la plus grande"),
    question: phrase(
      "how big is {name}?|what size is {name}?",
      "¿qué tamaño tiene {name}?",
      "wie groß ist {name}?",
      "quelle taille fait {name} ?",
    ),
  },
  rating: {
    low: phrase(
      "worst rated|lowest rated",
      "peor valorada",
      "am schlechtesten bewertete",
      "la moins bien notée",
    ),
    high: phrase("best rated|top-rated|best reviewed", "mejor valorada", "bestbewertete", "la mieux notée"),
    question: phrase(
      "how is {name} rated?|rating of {name}?",
      "¿qué nota tiene {name}?",
      "wie ist {name} bewertet?",
      "quelle note a {name} ?",
    ),
  },
  time: {
    low: phrase("earliest", "más temprana", "früheste", "la plus tôt"),
    high: phrase("latest", "más tardía", "späteste", "la plus tardive"),
    question: phrase(
      "what time is {name}?|when is {name}?",
      "¿a qué hora es {name}?",
      "um wie viel Uhr ist {name}?",
      "à quelle heure est {name} ?",
    ),
  },
  date: {
    low: phrase("earliest", "más temprana", "früheste", "la plus précoce"),
    high: phrase("latest", "más tardía", "späteste", "la plus tardive"),
    question: phrase(
      "what's the date for {name}?",
      "¿qué fecha tiene {name}?",
      "welches Datum hat {name}?",
      "quelle date pour {name} ?",
    ),
  },
  distance: {
    low: phrase("nearest|closest", "más cercana", "nächstgelegene", "la plus proche"),
    high: phrase("farthest|most distant", "más lejana", "entfernteste", "la plus éloignée"),
    question: phrase(
      "how far is {name}?",
      "¿a qué distancia está {name}?",
      "wie weit ist {name} entfernt?",
      "à quelle distance est {name} ?",
    ),
  },
  duration: {
    low: phrase("shortest|quickest", "más corta", "kürzeste", "la plus courte"),
    high: phrase("longest", "más larga", "längste", "la plus longue"),
    question: phrase(
      "how long does {name} take?",
      "¿cuánto dura {name}?",
      "wie lange dauert {name}?",
      "combien de temps dure {name} ?",
    ),
  },
};
