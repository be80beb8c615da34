import { mix32 } from '../core/random.ts';
import { TripleList } from '../core/triple-list.ts';

const hashInput = new Float32Array(3);
const hashWords = new Int32Array(hashInput.buffer);

/** Gives each distinct position one index, in order of first appearance. */
export class VertexWelder {
  private readonly vertices: TripleList<Float64Array>;
  /** Open addressing: a vertex's index plus one, or zero for a free slot. */
  private slots: Uint32Array;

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
    for (let slot = hashPosition(x, y, z) & mask; ; slot = (slot + 1) & mask) {
      const at = 3 * slots[slot] - 3;
      if (at < 0 || (values[at] === x && values[at + 1] === y && values[at + 2] === z)) return slot;
    }
  }

  private grow(): void {
    this.slots = new Uint32Array(2 * this.slots.length);
    const { values, count } = this.vertices;
    for (let i = 0; i < count; i++) this.slots[this.find(values[3 * i], values[3 * i + 1], values[3 * i + 2])] = i + 1;
  }
}

function hashPosition(x: number, y: number, z: number): number {
  return mix32(hashCoordinate(x) + Math.imul(hashCoordinate(y), 0x9e3779b1) + Math.imul(hashCoordinate(z), 0x7feb352d));
}

function hashCoordinate(value: number): number {
  // Adding zero turns -0 into 0. The remainder tells apart survey coordinates that share a float32.
  hashInput[0] = value + 0;
  hashInput[1] = Number.isFinite(hashInput[0]) ? value - hashInput[0] + 0 : 0;
  return mix32(hashWords[0]) ^ hashWords[1];
}

/** For each vertex, the lowest vertex at exactly the same position. */
export function firstAtSamePosition(positions: Float32Array): Uint32Array {
  const first = new Uint32Array(positions.length / 3);
  const words = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const slots = new Uint32Array(2 ** Math.ceil(Math.log2(1.5 * first.length + 16)));
  const mask = slots.length - 1;
  for (let vertex = 0, at = 0; vertex < first.length; vertex++, at += 3) {
    // Shifting out the sign makes -0 hash like 0.
    let slot = mix32((words[at] << 1) + Math.imul(words[at + 1] << 1, 0x9e3779b1) + mix32(words[at + 2] << 1)) & mask;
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
