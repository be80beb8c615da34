/** Twice the cloud's own spacing leaves about a sixth of a surface's points. */
export function suggestedSpacing(ownSpacing: number): number {
  return Number((2 * ownSpacing).toPrecision(2)) || 1;
}
