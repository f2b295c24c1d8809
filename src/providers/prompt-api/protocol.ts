/** How prompts and answers are written. It is imported late, since most browsers have no model to use it on. */
export { readAnswer } from "./answer";
export { toConstraint } from "./constraint";
export { toTurn, toTurns } from "./transcript";
