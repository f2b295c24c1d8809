/** The code that is fetched at the first run or warm-up. Import it only through `lazy-loop`, or every page loads it up front. */
export { warmPrefix } from "./warm-prefix";
export { takeSteps } from "./loop";
