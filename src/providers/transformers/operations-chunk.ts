/** The code that this provider imports late, gathered so that it takes one request. */
export { folderRemote } from "../../storage/listings/folder";
export { createOperations } from "./worker-operations";
export { createSupervisor } from "./supervisor";
