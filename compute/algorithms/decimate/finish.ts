import { asNumbers, bytesOf, isFloat, type NumberType } from '../../core/scalars.ts';
import { PATCH } from '../../display/categories.ts';
import { COLOR, type Column, elementBytes, NORMAL } from '../../geometry/attribute.ts';
import { boundsOfPoints, transformed } from '../../geometry/bounds.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { gather, gatherWords } from '../../geometry/reorder.ts';
import { add } from '../../geometry/vector.ts';
import { findAnchors } from './anchors.ts';
import type { Prepared } from './prepare.ts';
import type { DecimateSpace } from './space.ts';
import { packed, type WorkMesh } from './work-mesh.ts';

/** Turns a reduced work mesh into a mesh in the model's units, with the source's attributes and materials. */
export async function finish(
  space: DecimateSpace,
  { source, work, scale }: Prepared,
  result: WorkMesh,
  patches: Uint32Array | undefined,
): Promise<Mesh> {
  await space.job.advance('Carrying attributes', 0);
  const reduced = result.sources ? result : packed(space, result);
  const { origin, materials, triangleMaterials: ofSource } = source;
  let { positions, indices, sources } = reduced;
  let columns: Column[] = [];
  let triangleMaterials: Uint16Array | undefined;
  if (source.columns.length > 0 || ofSource) {
    const { numbers, firsts, triangles, fractions } = await findAnchors(space, work, reduced);
    triangleMaterials =
      ofSource && new Uint16Array(indices.length / 3).map((_, triangle) => ofSource[triangles[numbers[3 * triangle]]]);
    // Without attributes, wedges only marked sharp edges and materials, and need not part vertices.
    if (source.columns.length > 0) {
      const [vertices, corners] = [space.gathered(indices, 1, firsts), space.gathered(source.indices, 3, triangles)];
      [positions, indices] = [space.gathered(positions, 3, vertices), numbers];
      sources &&= space.gathered(sources, 1, vertices);
      columns = source.columns.map((column) => blend(column, corners, fractions));
    }
  }
  if (patches && sources) {
    const bytes = bytesOf(gatherWords(patches, sources));
    columns = [...columns.filter(({ name }) => name !== PATCH), { name: PATCH, type: 'uint32', components: 1, bytes }];
  }
  positions = transformed(positions, 1 / scale);
  const { min, max } = boundsOfPoints(positions);
  const bounds = { min: add(min, origin), max: add(max, origin) };
  return { origin, bounds, positions, indices, columns, materials, triangleMaterials };
}

/** Floats and colours are interpolated. Other integers may be labels, so they come from the nearest corner. */
function blend(column: Column, vertices: Uint32Array, fractions: Float32Array): Column {
  const nearest = new Uint32Array(vertices.length / 3).map((_, vertex) => {
    const at = 3 * vertex;
    return vertices[
      fractions[at] >= Math.max(fractions[at + 1], fractions[at + 2])
        ? at
        : fractions[at + 1] >= fractions[at + 2]
          ? at + 1
          : at + 2
    ];
  });
  const bytes = gather(column.bytes, elementBytes(column), nearest);
  const { name, type, components } = column;
  if (!isFloat(type) && name !== COLOR) return { ...column, bytes };

  const [from, to] = [asNumbers(type as NumberType, column.bytes), asNumbers(type, bytes)];
  const rounding = isFloat(type) ? 0 : 0.5;
  for (let vertex = 0; vertex < nearest.length; vertex++) {
    const [at, out] = [3 * vertex, components * vertex];
    for (let c = 0; c < components; c++) {
      to[out + c] =
        rounding +
        fractions[at] * from[components * vertices[at] + c] +
        fractions[at + 1] * from[components * vertices[at + 1] + c] +
        fractions[at + 2] * from[components * vertices[at + 2] + c];
    }
    const size =
      name === NORMAL && components === 3 ? Math.sqrt(to[out] ** 2 + to[out + 1] ** 2 + to[out + 2] ** 2) : 0;
    for (let c = 0; size > 0 && c < 3; c++) to[out + c] /= size;
  }
  return { ...column, bytes };
}
