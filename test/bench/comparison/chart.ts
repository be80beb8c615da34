import { seconds } from '../table.ts';
import type { Entry, Result } from './contest.ts';

const [WIDTH, LEFT, RIGHT, ROW, TOP] = [860, 250, 90, 18, 46];
const COLORS = { ours: '#1f6feb', plain: '#8c959f', peer: '#d4761c' };

function text(x: number, y: number, words: string, more = ''): string {
  const escaped = words.replaceAll('`', '').replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<text x="${x.toFixed(0)}" y="${y}"${more}>${escaped}</text>`;
}

function colorOf({ who, isPeer }: Entry): string {
  return isPeer ? COLORS.peer : who.endsWith(' path') ? COLORS.ours : COLORS.plain;
}

/** On a logarithmic scale a bar's length would mean nothing, so each time is a dot. */
export function chartOf(results: Result[], machine: string): string {
  const times = results.flatMap(({ entries }) =>
    entries.flatMap(({ computeMs, wholeMs }) => [computeMs, wholeMs ?? computeMs]),
  );
  const [least, most] = [Math.floor(Math.log10(Math.min(...times))), Math.ceil(Math.log10(Math.max(...times)))];
  const xOf = (ms: number): number => LEFT + ((Math.log10(ms) - least) / (most - least)) * (WIDTH - LEFT - RIGHT);
  const marks: string[] = [];
  let y = TOP;
  for (const { title, entries } of results) {
    y += ROW + 6;
    marks.push(text(10, y, title, ' font-weight="bold"'));
    for (const entry of entries) {
      y += ROW;
      const { who, computeMs, wholeMs, isScaled } = entry;
      const [x, end, middle, color] = [xOf(computeMs), xOf(wholeMs ?? computeMs), y - 4, colorOf(entry)];
      const dot = (at: number, fill: string): string =>
        `<circle cx="${at.toFixed(1)}" cy="${middle}" r="4.5" fill="${fill}" stroke="${color}" stroke-width="1.5"/>`;
      marks.push(
        text(22, y, who),
        `<path d="M${x.toFixed(1)} ${middle}H${end.toFixed(1)}" stroke="${color}"/>`,
        dot(end, '#fff'),
        dot(x, color),
        text(end + 10, y, `${isScaled ? '≈ ' : ''}${seconds(computeMs)}`, ` fill="${color}"`),
      );
    }
  }
  const scale = Array.from({ length: most - least + 1 }, (_, step) => 10 ** (least + step)).flatMap((ms) => [
    `<path d="M${xOf(ms).toFixed(0)} ${TOP + 10}V${y + 8}" stroke="#d8dee4"/>`,
    text(xOf(ms), TOP + 4, `${ms / 1000} s`, ' text-anchor="middle" fill="#57606a"'),
  ]);
  const heading = 'Compute time (filled, with its figure) and file to file (hollow). Further left is faster.';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 40}" font-family="sans-serif" font-size="12">`,
    `<title>${heading}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(10, 22, heading, ' font-size="14"'),
    ...scale,
    ...marks,
    text(10, y + 30, machine, ' fill="#57606a" font-size="11"'),
    '</svg>\n',
  ].join('\n');
}
