/** 1234567 as "1,234,567". `toLocaleString` would cost the command line 20 ms of start-up. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b or c" */
export function listed(items: readonly string[], conjunction: 'and' | 'or'): string {
  if (items.length < 2) return items.join('');
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

export function rounded(value: number, significantDigits = 6): string {
  return String(Number(value.toPrecision(significantDigits)));
}

/** A coordinate to seven digits, but never coarser than a thousandth: survey values keep their millimetres. */
export function coordinate(value: number): string {
  return Math.abs(value) >= 1000 ? String(Number(value.toFixed(3))) : rounded(value, 7);
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 100_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${Math.round(milliseconds / 60_000)} min`;
}

/** Text from a file, cut to a length that fits in a message. */
export function quoted(text: string): string {
  return `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}

export function byteSize(bytes: number): string {
  return bytes < 2 ** 30
    ? `${Math.ceil(bytes / 2 ** 20)} MB`
    : `${grouped(Math.round((bytes / 2 ** 30) * 10) / 10)} GB`;
}
