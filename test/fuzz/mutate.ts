type Random = () => number;
type Mutation = (bytes: Buffer, random: Random) => Buffer;

const WORDS = [0, 1, 2, 3, 0x7f, 0xff, 0x1000, 0x7fff, 0xffff, 0x10000, 50e6, 0x7fffffff, 0x80000000, 4e9, 0xffffffff];
const FLOATS = [0, -0, -1, 1e-45, 1e-320, 1e30, 3e38, 1e308, -1e308, Infinity, -Infinity, Number.NaN];
const NUMBERS = `0 -1 1 2 3 0.5 -0 255 256 4096 65536 50000000 2147483648 4000000000 4294967296 -4000000000
  9007199254740993 1e18 1e39 1e308 -1e308 1e999 1e-50 1e-320 nan inf 1,5 1e . -`.split(/\s+/);
const VALUES = ['null', 'true', '[]', '{}', '""', '"x"', '[null]', '[[]]', '"__proto__"', '"constructor"', '-1', '1.5'];
const MARKS = [...'\0\t\r\n "\'\\/,;:#<>&[]{}\x1b\xff', '\\\n', 'constructor', '__proto__'];

const below = (random: Random, count: number): number => Math.floor(random() * count);
export const pick = <T>(random: Random, items: readonly T[]): T => items[below(random, items.length)];

/** Headers and trailers decide the most, so half of all changes go there. */
function placeIn({ length }: Buffer, random: Random): number {
  const choice = random();
  const near = below(random, Math.min(length, 400));
  return choice < 0.4 ? near : choice < 0.5 ? Math.max(0, length - 1 - near) : below(random, length);
}

function spliced(bytes: Buffer, at: number, removed: number, added: Uint8Array | string = ''): Buffer {
  const middle = typeof added === 'string' ? Buffer.from(added, 'latin1') : added;
  return Buffer.concat([bytes.subarray(0, at), middle, bytes.subarray(at + removed)]);
}

function overwrite(make: (random: Random) => ArrayBufferView): Mutation {
  return (bytes, random) => {
    const field = Buffer.from(make(random).buffer);
    const at = placeIn(bytes, random);
    return spliced(bytes, random() < 0.5 ? at - (at % field.length) : at, field.length, field);
  };
}

function replace(pattern: RegExp, by: (random: Random, found: string, all: string[]) => string): Mutation {
  return (bytes, random) => {
    const matches = [...bytes.toString('latin1').matchAll(pattern)];
    if (matches.length === 0) return bytes;
    const { 0: found, index } = pick(random, random() < 0.3 ? matches.slice(0, 12) : matches);
    const all = matches.map(([text]) => text);
    return spliced(bytes, index, found.length, by(random, found, all));
  };
}

const NUMBER = /-?\d+(\.\d+)?(e[-+]?\d+)?/g;
const LINE = /(?<![^\n])[^\n]*\n/g;

const ANY_FILE: Mutation[] = [
  (bytes, random) => {
    const at = placeIn(bytes, random);
    return spliced(bytes, at, 1, Uint8Array.of(bytes[at] ^ (1 << below(random, 8))));
  },
  (bytes, random) => bytes.subarray(0, placeIn(bytes, random)),
  (bytes, random) => spliced(bytes, placeIn(bytes, random), 1 + below(random, 32)),
  (bytes, random) => {
    const piece = bytes.subarray(placeIn(bytes, random)).subarray(0, 1 + below(random, 64));
    return spliced(bytes, placeIn(bytes, random), random() < 0.5 ? piece.length : 0, piece);
  },
];

const BINARY: Mutation[] = [
  overwrite((random) => Uint8Array.of(random() < 0.5 ? below(random, 12) : below(random, 256))),
  overwrite((random) => Uint16Array.of(pick(random, WORDS))),
  overwrite((random) => Uint32Array.of(pick(random, WORDS))),
  overwrite((random) => Uint32Array.of(pick(random, WORDS), pick(random, WORDS))),
  overwrite((random) => Float32Array.of(pick(random, FLOATS))),
  overwrite((random) => Float64Array.of(pick(random, FLOATS))),
];

const TEXT: Mutation[] = [
  replace(NUMBER, (random) => pick(random, NUMBERS)),
  replace(NUMBER, (random) => pick(random, NUMBERS)),
  replace(NUMBER, (random, found) => String(Number(found) + pick(random, [-1, 1]))),
  replace(/[A-Za-z_]\w+/g, (random, _, all) => pick(random, random() < 0.2 ? ['constructor', ''] : all)),
  replace(/(?<=":\s*)("[^"]*"|\[[^[\]]*\]|\{[^{}]*\}|[-\w.]+)/g, (random) => pick(random, VALUES)),
  replace(/\s*[\w.]+|<(\w+)[^<>]*>[^<>]*<\/\1>|"\w+":\s*[^,{}[\]]*,/g, () => ''),
  replace(LINE, (random, line, all) => pick(random, ['', line + line, pick(random, all), pick(random, all) + line])),
  (bytes, random) => spliced(bytes, placeIn(bytes, random), below(random, 2), pick(random, MARKS)),
];

/** One to four changes, of the kinds that suit the file. Text within a binary file is changed as text too. */
export function mutate(original: Uint8Array, random: Random): Uint8Array {
  let bytes: Buffer = Buffer.from(original);
  const mutations = [...ANY_FILE, ...TEXT, ...(bytes.includes(0) ? [...BINARY, ...BINARY] : [])];
  for (let left = pick(random, [1, 1, 1, 2, 2, 4]); left > 0; left--) bytes = pick(random, mutations)(bytes, random);
  return bytes;
}
