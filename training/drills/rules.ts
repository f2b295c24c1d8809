import { phrase, type Phrase } from "./language";

/** A rule with a figure that depends on the case: the page's sentence, a question and its answer. */
interface Rule {
  money: boolean;
  range: [number, number];
  text: string;
  question: Phrase;
  answer: Phrase;
}

const DAYS = phrase("{n} days {case}", "{n} días {case}", "{n} Tage {case}", "{n} jours {case}");
const COST = phrase(
  "it's {n} {case}|that costs {n} {case}",
  "cuesta {n} {case}",
  "das kostet {n} {case}",
  "cela coûte {n} {case}",
);

export const RULES: Rule[] = [
  {
    money: false,
    range: [3, 30],
    answer: DAYS,
    text: "refunds take {n} days {case}|{case}, money is returned in {n} days",
    question: phrase(
      "how long does a refund take {case}?|when do I get my money back {case}?",
      "¿cuánto tarda un reembolso {case}?",
      "wie lange dauert eine Erstattung {case}?",
      "combien de temps prend un remboursement {case} ?",
    ),
  },
  {
    money: false,
    range: [3, 30],
    answer: DAYS,
    text: "the cancellation window is {n} days {case}|{case}, cancel within {n} days",
    question: phrase(
      "how long do I have to cancel {case}?|how many days to back out {case}?",
      "¿cuántos días hay para cancelar {case}?",
      "wie lange kann man {case} stornieren?",
      "quel est le délai d'annulation {case} ?",
    ),
  },
  {
    money: false,
    range: [3, 30],
    answer: DAYS,
    text: "invoices are due in {n} days {case}|{case}, pay within {n} days",
    question: phrase(
      "how long do I have to pay {case}?|when is the bill due {case}?",
      "¿qué plazo de pago hay {case}?",
      "wie lang ist die Zahlungsfrist {case}?",
      "quel est le délai de paiement {case} ?",
    ),
  },
  {
    money: true,
    range: [5, 45],
    answer: COST,
    text: "a change costs {n} {case}|{case}, amendments are {n}",
    question: phrase(
      "what's the fee for a change {case}?|how much to alter an order {case}?",
      "¿cuánto cuesta un cambio {case}?",
      "was kostet eine Änderung {case}?",
      "combien coûte une modification {case} ?",
    ),
  },
  {
    money: true,
    range: [15, 95],
    answer: COST,
    text: "the deposit is {n} {case}|{case}, we take a {n} deposit",
    question: phrase(
      "how much is the deposit {case}?|what do I put down up front {case}?",
      "¿de cuánto es la fianza {case}?",
      "wie hoch ist die Kaution {case}?",
      "de combien est la caution {case} ?",
    ),
  },
  {
    money: true,
    range: [5, 45],
    answer: COST,
    text: "insurance is {n} {case}|{case}, cover costs {n}",
    question: phrase(
      "how much is insurance {case}?|cost of being insured {case}?",
      "¿cuánto cuesta el seguro {case}?",
      "was kostet die Versicherung {case}?",
      "combien coûte l'assurance {case} ?",
    ),
  },
  {
    money: true,
    range: [5, 45],
    answer: COST,
    text: "late payment adds {n} {case}|{case}, the late fee is {n}",
    question: phrase(
      "what's the penalty for paying late {case}?|late fee {case}?",
      "¿cuál es el recargo por retraso {case}?",
      "wie hoch ist die Mahngebühr {case}?",
      "quels sont les frais de retard {case} ?",
    ),
  },
];

export const CASES: Phrase[][] = [
  [
    phrase("for members", "para socios", "für Mitglieder", "pour les membres"),
    phrase("for guests", "para invitados", "für Gäste", "pour les invités"),
    phrase("for businesses", "para empresas", "für Firmen", "pour les entreprises"),
  ],
  [
    phrase("online", "en línea", "online", "en ligne"),
    phrase("by phone", "por teléfono", "per Telefon", "par téléphone"),
    phrase("in person", "en persona", "vor Ort", "sur place"),
  ],
  [
    phrase("in summer", "en verano", "im Sommer", "en été"),
    phrase("in winter", "en invierno", "im Winter", "en hiver"),
    phrase("in spring", "en primavera", "im Frühling", "au printemps"),
  ],
  ["Basic", "Plus", "Premium"].map((plan) =>
    phrase(`on ${plan}`, `con ${plan}`, `mit ${plan}`, `avec ${plan}`),
  ),
  [
    phrase("for students", "para estudiantes", "für Studierende", "pour les étudiants"),
    phrase("for seniors", "para mayores", "für Senioren", "pour les seniors"),
    phrase("for groups", "para grupos", "für Gruppen", "pour les groupes"),
  ],
];
