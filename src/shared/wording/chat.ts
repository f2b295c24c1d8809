/** What the chat says about the calls that it holds. */
export const CHAT = {};
