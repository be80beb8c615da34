import { bytesOf } from '../../core/scalars.ts';
import { insertColumn, packFields, type Records } from '../../geometry/records.ts';
import { gather, gatherWords } from '../../geometry/reorder.ts';
import type { PlyField } from './vertex-rows.ts';

/** What MeshLab expects on the faces of a textured mesh. */
export interface FaceTextures {
  uvs: Float32Array;
  /** For each vertex, the row of its position. */
  places: Uint32Array;
  /** For each triangle, an index into the header's textures or -1. Absent where all have the only one. */
  numbers?: Int32Array;
}

const COLOR_LINES = ['uchar red', 'uchar green', 'uchar blue', 'uchar alpha'] as const;

/** Triangles as records, with each list's length as a field of its own. */
export class FaceRows {
  readonly headerLines: string[];
  readonly fields: PlyField[];
  readonly stride: number;

  constructor(
    private readonly indices: Uint32Array,
    private readonly textures: FaceTextures | undefined,
    /** Red, green, blue and alpha for each triangle. */
    private readonly colors?: Uint8Array,
  ) {
    const properties = [
      { line: 'list uchar int vertex_indices', type: 'int32', components: 3 } as const,
      ...(textures ? [{ line: 'list uchar float texcoord', type: 'float32', components: 6 } as const] : []),
      ...(textures?.numbers ? [{ line: 'int texnumber', type: 'int32', components: 1 } as const] : []),
    ];
    const lines = [...properties.map(({ line }) => line), ...(colors ? COLOR_LINES : [])];
    this.headerLines = [`element face ${indices.length / 3}`, ...lines.map((line) => `property ${line}`)];
    const { fields, end } = packFields([
      ...properties.flatMap(({ line, type, components }) => [
        ...(components > 1 ? [{ name: 'length', type: 'uint8', components: 1 } as const] : []),
        { name: line, type, components },
      ]),
      ...(colors ? [{ name: 'color', type: 'uint8', components: 4 } as const] : []),
    ]);
    this.fields = fields;
    this.stride = end;
  }

  pack(first: number, end: number): Records {
    const { textures, stride } = this;
    const count = end - first;
    const run = this.indices.subarray(3 * first, 3 * end);
    const columns: ArrayBufferView[] = [
      new Uint8Array(count).fill(3),
      textures ? gatherWords(textures.places, run) : run,
    ];
    if (textures) columns.push(new Uint8Array(count).fill(6), gather(bytesOf(textures.uvs), 8, run));
    if (textures?.numbers) columns.push(textures.numbers.subarray(first, end));
    if (this.colors) columns.push(this.colors.subarray(4 * first, 4 * end));
    const records = { bytes: new Uint8Array(count * stride), count };
    for (const [index, field] of this.fields.entries()) insertColumn(records, stride, field, bytesOf(columns[index]));
    return records;
  }
}
