import type { Tool } from "@webmcp-agents/local-agent/chat";
import { BehaviorSubject } from "rxjs";

export const items$ = new BehaviorSubject<readonly string[]>([]);

export const tools: Tool[] = [
  {
    name: "add_item",
    description: "Add an item to the shopping list.",
    inputSchema: { type: "object", properties: { item: { type: "string" } }, required: ["item"] },
    execute({ item }: { item: string }) {
      items$.next([...items$.getValue(), item]);
      return `Added ${item} to the list.`;
    },
  },
  {
    name: "read_list",
    description: "Get what is on the shopping list.",
    annotations: { readOnlyHint: true },
    execute: () => items$.getValue().join(", ") || "The list is empty.",
  },
];
