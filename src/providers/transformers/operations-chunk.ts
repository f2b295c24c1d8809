/** All that detection of a hub model, or of a stored one, can do without. It is one import, and so one request. */
export { folderRemote } from "../../storage/listings/folder";
export { createOperations } from "./operations";
