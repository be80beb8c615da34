import { mix32 } from '../core/random.ts';
import { bytesOf } from '../core/scalars.ts';
import { TripleList } from '../core/triple-list.ts';
import { type Column, elementBytes } from './attribute.ts';
import type { RawMesh } from './build-mesh.ts';
import { checkMeshSize } from './face-list.ts';
import { compactMesh, type Mesh } from './mesh.ts';
import { sequence } from './records.ts';
import { gather } from './reorder.ts';

/** A float32 attribute that a file gives for each corner of each triangle. */
export interface CornerAttribute {
  name: string;
  components: 2 | 3;
  /** Triples, whatever the number of components. */
  values: Float32Array;
  /** Which triple each corner has. */
  corners: Uint32Array;
}

/**
 * Turns corner attributes into vertex attributes. Every vertex keeps its index and its first corner's values;
 * a copy is appended for each further set of values. The mesh's indices are changed in place.
 */
export function splitSeams(mesh: RawMesh, attributes: readonly CornerAttribute[]): RawMesh {
  if (attributes.length === 0) return mesh;
  const { points, indices, columns = [] } = mesh;
  const vertexCount = points.length / 3;
  const corners = new CornerValues(attributes);
  const copies = new VertexCopies(corners);
  const firstCorners = new Int32Array(vertexCount).fill(-1);
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (firstCorners[vertex] < 0) firstCorners[vertex] = corner;
    else if (!corners.areEqual(corner, firstCorners[vertex]))
      indices[corner] = vertexCount + copies.indexOf(vertex, corner);
  }

  const { count, values } = copies.list;
  checkMeshSize(vertexCount + count, 'vertices');
  const sources = sequence(vertexCount + count);
  const sourceCorners = new Int32Array(sources.length);
  sourceCorners.set(firstCorners);
  for (let copy = 0; copy < count; copy++) {
    sources[vertexCount + copy] = values[3 * copy];
    sourceCorners[vertexCount + copy] = values[3 * copy + 1];
  }
  const withCopies = (bytes: Uint8Array, stride: number): Uint8Array =>
    count > 0 ? gather(bytes, stride, sources) : bytes;
  const exact = points instanceof Float64Array ? points : Float64Array.from(points);
  const { buffer, byteOffset } = withCopies(bytesOf(exact), 24);
  return {
    ...mesh,
    points: new Float64Array(buffer, byteOffset, 3 * sources.length),
    columns: [
      ...columns.map((column) => ({ ...column, bytes: withCopies(column.bytes, elementBytes(column)) })),
      ...attributes.map((attribute) => columnOf(attribute, sourceCorners)),
    ],
  };
}

function columnOf({ name, components, values, corners }: CornerAttribute, sourceCorners: Int32Array): Column {
  const column = new Float32Array(components * sourceCorners.length);
  for (let vertex = 0; vertex < sourceCorners.length; vertex++) {
    if (sourceCorners[vertex] < 0) continue;
    const at = 3 * corners[sourceCorners[vertex]];
    for (let c = 0; c < components; c++) column[components * vertex + c] = values[at + c];
  }
  return { name, type: 'float32', components, bytes: bytesOf(column) };
}

/** Compares corners by value, since many programs write the same value again for every corner. */
class CornerValues {
  private readonly attributes: { corners: Uint32Array; words: Int32Array }[];

  constructor(attributes: readonly CornerAttribute[]) {
    this.attributes = attributes.map(({ corners, values }) => {
      // With -0 and NaN turned into 0, equal values have equal bits.
      for (let at = 0; at < values.length; at++) values[at] = Number.isFinite(values[at]) ? values[at] + 0 : 0;
      return { corners, words: new Int32Array(values.buffer, values.byteOffset, values.length) };
    });
  }

  areEqual(first: number, second: number): boolean {
    for (let i = 0; i < this.attributes.length; i++) {
      const { corners, words } = this.attributes[i];
      const a = 3 * corners[first];
      const b = 3 * corners[second];
      if (a !== b && (words[a] !== words[b] || words[a + 1] !== words[b + 1] || words[a + 2] !== words[b + 2]))
        return false;
    }
    return true;
  }

  hash(corner: number, seed: number): number {
    let hash = mix32(seed);
    for (let i = 0; i < this.attributes.length; i++) {
      const { corners, words } = this.attributes[i];
      for (let c = 0; c < 3; c++) hash = mix32(hash ^ words[3 * corners[corner] + c]);
    }
    return hash;
  }
}

/** A hash table, so that the tip of a cone with a normal for each of its faces costs no more than other vertices. */
class VertexCopies {
  /** The vertex, first corner and hash of each copy. */
  readonly list = new TripleList(Uint32Array);
  /** Open addressing: a copy's index plus one, or zero for a free slot. */
  private slots = new Uint32Array(1024);

  constructor(private readonly corners: CornerValues) {}

  indexOf(vertex: number, corner: number): number {
    const { slots, list } = this;
    const mask = slots.length - 1;
    const hash = this.corners.hash(corner, vertex);
    let slot = hash & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const copy = slots[slot] - 1;
      if (list.values[3 * copy] === vertex && this.corners.areEqual(corner, list.values[3 * copy + 1])) return copy;
    }
    list.push(vertex, corner, hash);
    slots[slot] = list.count;
    if (2 * list.count > slots.length) this.grow();
    return list.count - 1;
  }

  private grow(): void {
    checkMeshSize(this.list.count, 'vertices');
    const slots = new Uint32Array(2 * this.slots.length);
    const mask = slots.length - 1;
    for (let copy = 0; copy < this.list.count; copy++) {
      let slot = this.list.values[3 * copy + 2] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = copy + 1;
    }
    this.slots = slots;
  }
}

/** A mesh with these attributes in place of any of the same names. Its triangles keep their order. */
export function withCornerAttributes(mesh: Mesh, attributes: readonly CornerAttribute[]): Mesh {
  const kept = mesh.columns.filter((column) => !attributes.some(({ name }) => name === column.name));
  const raw = { points: Float64Array.from(mesh.positions), indices: mesh.indices.slice(), columns: kept };
  const { points, indices, columns = [] } = splitSeams(raw, attributes);
  return compactMesh({ ...mesh, positions: Float32Array.from(points), indices, columns });
}
