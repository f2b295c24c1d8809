import { phrase, type Phrase } from "./language";

/** Something done to one record, by its id. `done` is the page's word for it. */
export interface Action {
  verbs: string;
  description: string;
  done: string;
  request: Phrase;
  reply: Phrase;
}

export const WRITES: Action[] = [
  {
    verbs: "reserve|hold",
    description: "Reserve one.|Put one on hold.",
    done: "reserved",
    request: phrase(
      "reserve {it}|hold {it} for me|can you reserve {it}?|I'd like to reserve {it}|put {it} on hold",
      "reserva {it}|quiero reservar {it}",
      "reserviere {it}|bitte {it} reservieren",
      "réserve {it}|je voudrais réserver {it}",
    ),
    reply: phrase(
      "{name} is reserved|I reserved {name}",
      "he reservado {name}",
      "{name} ist reserviert",
      "j'ai réservé {name}",
    ),
  },
  {
    verbs: "save|bookmark|favourite",
    description: "Save one for later.|Add to favourites.",
    done: "saved",
    request: phrase(
      "save {it}|bookmark {it} please|keep {it} for later|put {it} in my favourites",
      "guarda {it}|añade {it} a favoritos",
      "speichere {it}|merk dir {it}",
      "enregistre {it}|mets {it} en favori",
    ),
    reply: phrase(
      "I saved {name}|{name} is saved",
      "he guardado {name}",
      "{name} ist gespeichert",
      "j'ai enregistré {name}",
    ),
  },
  {
    verbs: "shortlist|add",
    description: "Add to the shortlist.|Shortlist one.",
    done: "added",
    request: phrase(
      "shortlist {it}|add {it}|could you add {it} to my list?|put {it} on my shortlist",
      "añade {it}|pon {it} en mi lista",
      "füge {it} hinzu|setz {it} auf meine Liste",
      "ajoute {it}|mets {it} sur ma liste",
    ),
    reply: phrase(
      "I added {name}|{name} is on your shortlist",
      "he añadido {name}",
      "{name} steht auf der Liste",
      "j'ai ajouté {name}",
    ),
  },
  {
    verbs: "watch|follow|track",
    description: "Get alerts about one.|Follow its updates.",
    done: "following",
    request: phrase(
      "follow {it}|keep an eye on {it}|track {it} for me|I want alerts for {it}",
      "sigue {it}|quiero seguir {it}",
      "beobachte {it}",
      "surveille {it}|je veux suivre {it}",
    ),
    reply: phrase(
      "you're following {name}",
      "ahora sigues {name}",
      "{name} wird beobachtet",
      "vous suivez {name}",
    ),
  },
];

export const RISKS: Action[] = [
  {
    verbs: "pay|purchase",
    description: "Pay for one now.|Charge the saved card.",
    done: "paid",
    request: phrase("pay for {it}|go ahead and pay for {it}", "paga {it}", "bezahle {it}", "paie {it}"),
    reply: phrase("{name} is paid for", "he pagado {name}", "{name} ist bezahlt", "j'ai payé {name}"),
  },
  {
    verbs: "delete|remove|discard",
    description: "Delete one for good.|Remove a listing. Final.",
    done: "deleted",
    request: phrase(
      "delete {it}|get rid of {it}|remove {it}",
      "elimina {it}|borra {it}",
      "lösche {it}",
      "supprime {it}",
    ),
    reply: phrase(
      "I deleted {name}|{name} is deleted",
      "he eliminado {name}",
      "{name} ist gelöscht",
      "j'ai supprimé {name}",
    ),
  },
];
