import { createLocalAdapter } from "../../src";

/** A provider that says what the test's `nextLine` gives. After a line that ends in "…" it waits to be stopped. */
function scripted({ availability = { state: "available" }, models = [], ...members } = {}) {
  const provider = {
    id: "scripted",
    label: "Scripted",
    onDevice: true,
    found: availability,
    availability: async () => provider.found,
    /** A test moves the download along through `window.download`. */
    prepare: (report, signal) =>
      new Promise((resolve, fail) => {
        const finish = () => resolve(void (provider.found = { state: "available" }));
        window.download = { report, finish, fail, signal };
        signal.onabort = () => fail(signal.reason);
      }),
    async generate({ system, messages, tools, onToken }) {
      const text = await window.nextLine({ system, messages, tools });
      onToken(text);
      return text.endsWith("…") ? new Promise(() => {}) : { text };
    },
    models: () => models,
    selectModel(id) {
      models = models.map((model) => ({ ...model, selected: model.id === id }));
      provider.found = { state: "needs-download", bytes: models.find(({ selected }) => selected).bytes };
    },
    async removeModel(id) {
      models = models.map((model) => (model.id === id ? { ...model, cached: false } : model));
      provider.found = { state: "needs-download" };
    },
    ...members,
  };
  return provider;
}

const registering = ({ result = "Done.", goTo, ...tool }) =>
  document.modelContext.registerTool({
    ...tool,
    async execute(input) {
      await window.ran(tool.name, input);
      if (goTo) location.href = goTo;
      return result;
    },
  });

const { providers = [{}], tools = [], properties } = window.scene;
window.agent = Object.assign(document.querySelector("local-agent"), properties);
if (providers) window.agent.adapter = createLocalAdapter({ providers: providers.map(scripted) });
tools.filter(({ on = location.pathname }) => on === location.pathname).forEach(registering);
