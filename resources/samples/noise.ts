/** Nearly normal, with a standard deviation of one. */
export function noiseFrom(random: () => number): number {
  return 2 * (random() + random() + random() - 1.5);
}
