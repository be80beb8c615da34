import { mix32 } from '../core/random.ts';
import { TripleList } from '../core/triple-list.ts';

/** Gives each distinct position one index, in order of first appearance. */
export class VertexWelder {
  private readonly vertices: TripleList<Float64Array>;
  /** Open addressing: a vertex's index plus one, or zero for a free slot. */
  private slots: Uint32Array;
  private readonly floats = new Float32Array(2);
  private readonly words = new Int32Array(this.floats.buffer);

  constructor(expectedVertices = 1024) {
    this.vertices = new TripleList(Float64Array, expectedVertices);
    this.slots = new Uint32Array(2 ** Math.ceil(Math.log2(2 * expectedVertices + 16)));
  }

  get points(): Float64Array {
    return this.vertices.toArray();
  }

  indexOf(x: number, y: number, z: number): number {
    // NaN equals nothing, so it would lengthen one probe chain without end.
    if (Number.isNaN(x + y + z)) return this.indexOf(Infinity, 0, 0);
    const slot = this.find(x, y, z);
    if (this.slots[slot] !== 0) return this.slots[slot] - 1;
    this.vertices.push(x, y, z);
    this.slots[slot] = this.vertices.count;
    if (2 * this.vertices.count > this.slots.length) this.grow();
    return this.vertices.count - 1;
  }

  private find(x: number, y: number, z: number): number {
    const { slots } = this;
    const { values } = this.vertices;
    const mask = slots.length - 1;
    const hash = mix32(this.hash(x) + Math.imul(this.hash(y), 0x9e3779b1) + Math.imul(this.hash(z), 0x7feb352d));
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const at = 3 * slots[slot] - 3;
      if (at < 0 || (values[at] === x && values[at + 1] === y && values[at + 2] === z)) return slot;
    }
  }

  private grow(): void {
    this.slots = new Uint32Array(2 * this.slots.length);
    const { values, count } = this.vertices;
    for (let i = 0; i < count; i++) this.slots[this.find(values[3 * i], values[3 * i + 1], values[3 * i + 2])] = i + 1;
  }

  private hash(coordinate: number): number {
    const { floats, words } = this;
    // Adding zero turns -0 into 0. The remainder tells apart survey coordinates that share a float32.
    floats[0] = coordinate + 0;
    floats[1] = Number.isFinite(floats[0]) ? coordinate - floats[0] + 0 : 0;
    return mix32(words[0]) ^ words[1];
  }
}

/** For each vertex, the lowest vertex at exactly the same position. */
export function firstAtSamePosition(positions: Float32Array): Uint32Array {
  // It holds each vertex's hash until that vertex's turn.
  const first = hashesOf(positions);
  const { bits, count } = repeatedHashes(first);
  const slots = new Uint32Array(2 ** Math.ceil(Math.log2(1.5 * Math.min(first.length, 2 * count) + 16)));
  const mask = slots.length - 1;
  for (let vertex = 0, at = 0; vertex < first.length; vertex++, at += 3) {
    const hash = first[vertex] | 0;
    first[vertex] = vertex;
    if (((bits[(hash >>> 4) & (bits.length - 1)] >>> (hash & 15)) & 0x10000) === 0) continue;
    let slot = mix32(hash) & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const other = 3 * slots[slot] - 3;
      if (
        positions[other] === positions[at] &&
        positions[other + 1] === positions[at + 1] &&
        positions[other + 2] === positions[at + 2]
      )
        break;
    }
    slots[slot] ||= vertex + 1;
    first[vertex] = slots[slot] - 1;
  }
  return first;
}

function hashesOf(positions: Float32Array): Uint32Array {
  const hashes = new Uint32Array(positions.length / 3);
  const words = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  // Shifting out the sign makes -0 hash like 0.
  for (let vertex = 0, at = 0; vertex < hashes.length; vertex++, at += 3)
    hashes[vertex] = mix32((words[at] << 1) + Math.imul(words[at + 1] << 1, 0x9e3779b1) + mix32(words[at + 2] << 1));
  return hashes;
}

/**
 * A filter that spares most vertices the table. A word's low half has the hashes that were seen, and its high half those that
 * were seen again. `count` is how often that was.
 */
function repeatedHashes(hashes: Uint32Array): { bits: Int32Array; count: number } {
  const bits = new Int32Array(2 ** Math.ceil(Math.log2(hashes.length / 2 + 1)));
  let count = 0;
  for (let vertex = 0; vertex < hashes.length; vertex++) {
    const word = (hashes[vertex] >>> 4) & (bits.length - 1);
    const bit = 1 << (hashes[vertex] & 15);
    count += (bits[word] >>> (hashes[vertex] & 15)) & 1;
    bits[word] |= bit | ((bits[word] & bit) << 16);
  }
  return { bits, count };
}
