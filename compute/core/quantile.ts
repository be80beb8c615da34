/** The value that `fraction` of the values come before; zero if there are none. */
export function quantile(values: ArrayLike<number>, fraction: number): number {
  return Float64Array.from(values).sort()[Math.floor(fraction * values.length)] ?? 0;
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}
