import type { StoreReader } from '../core/store.ts';
import { type Attribute, COLOR, columnValues, NORMAL, readColumn, UV } from './attribute.ts';
import type { MeshData } from './mesh.ts';

/** The attributes that mean something to other programs, each only if it has the usual shape, and the rest. */
export interface SurfaceAttributes {
  color?: Attribute;
  normal?: Attribute;
  uv?: Attribute;
  others: Attribute[];
}

export function surfaceAttributesOf({ attributes }: MeshData): SurfaceAttributes {
  const find = (wanted: string, ...sizes: number[]): Attribute | undefined =>
    attributes.find(({ name, components }) => name === wanted && sizes.includes(components));
  const known = { color: find(COLOR, 3, 4), normal: find(NORMAL, 3), uv: find(UV, 2) };
  return { ...known, others: attributes.filter((attribute) => !Object.values(known).includes(attribute)) };
}

/** The values of a run of vertices, in an array that the caller may change. */
export async function readFloats(
  store: StoreReader,
  attribute: Attribute,
  first: number,
  count: number,
): Promise<Float32Array> {
  const values = columnValues(await readColumn(store, attribute, first, count));
  return values instanceof Float32Array ? values : new Float32Array(values);
}
