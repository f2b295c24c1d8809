// The demo's settings: the headers that allow threads, and a model served locally where the hub has none.
export { default } from "../../demo/vite.config";
