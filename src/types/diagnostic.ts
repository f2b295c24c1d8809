export type Device = "webgpu" | "wasm";
export type Dtype = "q4f16" | "q4";

/** What happened inside, for a site's developer. Never holds a visitor's text or a tool's result. */
export type Diagnostic =
  | { type: "device"; device: Device; dtype: Dtype | "q8"; threads: number }
  /** Something preferred did not work here: a provider, a device, or one of the engine's shortcuts. */
  | { type: "fallback"; from: string; reason: string }
  | { type: "tool-skipped"; tool: string; reason: string }
  | { type: "timing"; name: "download" | "load" | "warm" | "generation"; ms: number };
