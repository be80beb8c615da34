export function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(2)} s`;
}

export function markdownTable(heads: string[], rows: string[][]): string {
  return [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A dash where either is missing. */
export function ratio(a: number | undefined, b: number | undefined): string {
  return a && b ? (a / b).toFixed(a / b < 2 ? 2 : 1) : '-';
}
