/** What the chat says about the calls that it holds. */
export const CHAT = {
  "chat.changed": "The page changed while I was asking you, so I didn't go ahead.",
  "chat.expired": "I waited a long time for your answer, so I didn't go ahead.",
  "chat.interrupted": "The page changed before I could finish.",
  "chat.no-tools": "I couldn't find out what this page can do: {cause}",
  "chat.yes": "Yes",
  "chat.no": "No",
  "chat.empty": "None",
};
