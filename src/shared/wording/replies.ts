/** What a run says in place of the model, and the errors that end one. */
export const REPLIES = {
  "run.no-answer": "I have no answer to that. Please try saying it another way.",
};
