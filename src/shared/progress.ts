/** Progress never goes back and never passes 1, whatever is reported, NaN included. */
export const furthest = (reached: number, reported: number): number =>
  reported > reached ? Math.min(reported, 1) : reached;
