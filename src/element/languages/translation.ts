import type { ElementWording } from "../wording";

/** A built-in language words every code, so that a new sentence cannot stay in English unnoticed. */
export type Translation = Required<ElementWording>;
