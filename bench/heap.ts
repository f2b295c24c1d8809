const memories: WebAssembly.Memory[] = [];

// ONNX Runtime makes its heap with this constructor, so importing this file first is enough to see it.
WebAssembly.Memory = class extends WebAssembly.Memory {
  constructor(descriptor: WebAssembly.MemoryDescriptor) {
    super(descriptor);
    memories.push(this);
  }
};

/** A WASM heap never shrinks, so its size is also its peak. */
export const heapMiB = () => Math.max(0, ...memories.map(({ buffer }) => buffer.byteLength)) / 2 ** 20;
