import { expect, test } from "vitest";
import { open, tasks } from "../../demo/requests/shoppers";

test.each(tasks)("the shoppers' request $id is passed by its solution", ({ given, solution, passed }) => {
  const site = open();
  const play = (calls) => calls.map(({ name, input }) => site.call(name, input));
  const results = [given, ...solution].map(play);
  expect(results.flat().filter(({ isError }) => isError)).toEqual([]);
  // The tools' own words stand in for the model's reply.
  const replies = results
    .slice(1)
    .map((turn) => turn.map(({ content }) => content[0].text).join(" ") || "OK");
  expect(passed({ state: site.state, replies })).toBe(true);
});
