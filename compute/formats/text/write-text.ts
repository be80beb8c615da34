import { type Vec3, vec3 } from '../../geometry/vector.ts';
import type { ByteSink } from '../io/files.ts';

const encoder = new TextEncoder();

export function appendText(sink: ByteSink, text: string): Promise<void> {
  return sink.append(encoder.encode(text));
}

/** `origin + relative` in few digits, which read back to the same float32 about the same origin. */
export function shortDecimal(relative: number, origin = 0): string {
  const value = origin + relative;
  if (relative === 0 || !Number.isFinite(value)) return String(value);
  const magnitude = Math.floor(Math.log10(Math.abs(relative)));
  for (let digits = 6; digits <= 9; digits++) {
    const decimals = digits - 1 - magnitude;
    if (decimals < 0 || decimals > 22) break;
    const candidate = Math.round(value * 10 ** decimals) / 10 ** decimals;
    if (Math.fround(candidate - origin) === relative) return String(candidate);
  }
  return String(value);
}

/** "x y z" of one vertex, in absolute coordinates. */
export function vertexText(positions: Float32Array | Float64Array, vertex: number, origin: Vec3): string {
  const at = 3 * vertex;
  if (positions instanceof Float64Array) return vec3((axis) => origin[axis] + positions[at + axis]).join(' ');
  return `${shortDecimal(positions[at], origin[0])} ${shortDecimal(positions[at + 1], origin[1])} ${shortDecimal(positions[at + 2], origin[2])}`;
}

/** A name as one cell of a CSV, guarded so that a spreadsheet does not take it for a formula. */
export function textCell(name: string): string {
  const text = name.replace(/\p{Cc}/gu, ' ').replace(/^\s*[=+\-@]/, "'$&");
  return /[",;|]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
