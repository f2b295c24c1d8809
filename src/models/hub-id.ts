/** Whether `text` has the form `owner/name`. Neither part starts with a dot, so neither leads out of a folder. */
export const isHubId = (text: string) => /^\w[\w.-]*\/\w[\w.-]*$/.test(text);
