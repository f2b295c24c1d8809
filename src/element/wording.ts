import type { SentenceCode } from "../shared/wording";

/** The element's own text. `{name}` marks where a value goes. */
export const UI = {
  "ui.heading": "Assistant",
  "ui.open": "Open the assistant",
  "ui.close": "Close the assistant",
  "ui.new-reply": "New reply",
  "ui.not-loaded": "The assistant couldn't load. Please try again.",

  "ui.greeting": "How can I help?",
  "ui.introduction": "Ask about this site, or tell me what to do on it.",
  "ui.suggestions": "Suggestions",
  "ui.conversation": "Conversation",
  "ui.you": "You",
  "ui.working": "Working…",
  "ui.message": "Message",
  "ui.placeholder": "Type a message…",
  "ui.send": "Send",
  "ui.stop": "Stop",
  "ui.retry": "Retry",
  "ui.clear": "Clear chat",
  "ui.caution": "AI can make mistakes. Check what it did.",
  "ui.stopped": "Stopped",

  "ui.on-device": "On this device",
  "ui.answered-by": "Answered by {provider}",
  "ui.no-action": "No action taken",
  "ui.only-looked": "Only looked things up",

  "ui.call.waiting": "Needs your OK",
  "ui.call.running": "Running",
  "ui.call.done": "Done",
  "ui.call.failed": "Failed",
  "ui.call.unknown": "Result unknown",
  "ui.call.declined": "Declined",
  "ui.allow": "Allow",
  "ui.decline": "Decline",
  "ui.form.waiting": "Waiting for you",
  "ui.form.explanation": "The form is filled in. Check it, then submit it yourself.",
  "ui.form.refused": "“{field}” did not accept that value.",
  "ui.form.show": "Show the form",

  "ui.status.checking": "Checking this device…",
  "ui.status.needs-download": "Download needed",
  "ui.status.downloading": "Downloading…",
  "ui.status.loading": "Starting…",
  "ui.status.error": "Something went wrong",
  "ui.status.unavailable": "Not available on this device",
  "ui.consent": "Download the assistant",
  "ui.consent.once": "It needs one download, which this browser keeps for your next visit.",
  "ui.consent.private": "The assistant runs on this device, so your messages are not sent to an AI service.",
  "ui.download": "Download",
  "ui.download-size": "Download ({size})",
  "ui.cancel": "Cancel",

  "ui.settings": "Settings",
  "ui.back": "Back to the chat",
  "ui.model": "Model",
  "ui.model.stored": "Downloaded",
  "ui.model.busy": "The model can be changed once the assistant has finished.",
  "ui.model.failed": "That didn't work. Please try again.",
  "ui.remove": "Remove from this device",
  "ui.remove.question": "Remove this model? To use it again, you will have to download it.",
  "ui.remove.confirm": "Remove",
  "ui.privacy": "Privacy",
  "ui.privacy.kept": "This chat is kept in this tab until you clear it or close the tab.",
  "ui.privacy.not-kept": "This chat is forgotten when you leave the page.",
  "ui.privacy.actions":
    "What the assistant does on this site reaches the site, as if you had done it yourself.",
};

export type UiCode = keyof typeof UI;

/** Text that takes the place of the element's own and of the library's sentences, by code. */
export type ElementWording = Readonly<Partial<Record<UiCode | SentenceCode, string>>>;

/** The language that the element is in, which is English where the page's is not to be had, and its text. */
export interface Language {
  readonly lang: string;
  readonly table: ElementWording;
}

export const textOf = ({ table }: Language, code: UiCode): string => table[code] ?? UI[code];
