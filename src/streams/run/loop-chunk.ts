/** All that waits for a first run or warm. Import it only through `lazy-loop`, or every page loads it up front. */
export { warmPrefix as readOpening } from "./warm-prefix";
export { takeSteps } from "./loop";
