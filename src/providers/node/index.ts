export { createNodeProvider, type NodeProviderOptions } from "./provider";
export { DEFAULT_MODEL, PAGE_MODEL } from "../../models/catalogue";
export type { TaskOptions } from "./source";
export { convertToFolder, originalsFolder } from "./write-model";
