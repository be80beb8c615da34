import type { Job } from '../../core/job.ts';
import { asNumbers, bytesOf, isFloat, type NumberType } from '../../core/scalars.ts';
import { PATCH } from '../../display/categories.ts';
import { COLOR, type Column, elementBytes, NORMAL } from '../../geometry/attribute.ts';
import { transformed } from '../../geometry/bounds.ts';
import { closest } from '../../geometry/distance/closest-point.ts';
import { compactMesh, type Mesh } from '../../geometry/mesh.ts';
import { gather, gatherWords } from '../../geometry/reorder.ts';
import { gatherFloats, renumber } from './batches.ts';
import { ChartWalker } from './chart-walker.ts';
import type { WorkMesh } from './collapser.ts';
import type { Prepared } from './prepare.ts';

/** Where on the source each new vertex takes its attributes from: three source vertices and their fractions. */
interface Anchors {
  vertices: Uint32Array;
  fractions: Float32Array;
}

/** Turns a reduced work mesh into a mesh in the model's units, with the source's attributes and materials. */
export async function finish(
  job: Job,
  { source, work, scale }: Prepared,
  reduced: WorkMesh,
  patches: Uint32Array | undefined,
): Promise<Mesh> {
  const hasAttributes = source.columns.length > 0;
  // Without attributes, wedges only marked sharp edges and materials, and need not part vertices.
  const indices = ((hasAttributes && reduced.wedges) || reduced.indices).slice();
  const count = renumber(indices).length;
  const [vertices, wedges] = [new Uint32Array(count), new Uint32Array(count)];
  const cornerWedges = reduced.wedges ?? reduced.indices;
  for (let corner = 0; corner < indices.length; corner++) {
    vertices[indices[corner]] = reduced.indices[corner];
    wedges[indices[corner]] = cornerWedges[corner];
  }
  const positions = gatherFloats(reduced.positions, 3, vertices);
  const mesh: Omit<Mesh, 'bounds'> = {
    origin: source.origin,
    positions: transformed(positions, 1 / scale),
    indices,
    columns: [],
    materials: source.materials,
  };

  if (hasAttributes || source.triangleMaterials) {
    const walker = new ChartWalker(work);
    const materials = source.triangleMaterials;
    mesh.triangleMaterials =
      materials &&
      new Uint16Array(indices.length / 3).map(
        (_, triangle) => materials[walker.triangleOf(cornerWedges[3 * triangle])],
      );
    if (hasAttributes) {
      const anchors = await findAnchors(job, walker, source, positions, wedges);
      mesh.columns = source.columns.map((column) => blend(column, anchors));
    }
  }
  if (patches) {
    const column: Column = {
      name: PATCH,
      type: 'uint32',
      components: 1,
      bytes: bytesOf(gatherWords(patches, vertices)),
    };
    mesh.columns = [...mesh.columns.filter(({ name }) => name !== PATCH), column];
  }
  return compactMesh(mesh);
}

async function findAnchors(
  job: Job,
  walker: ChartWalker,
  source: Mesh,
  positions: Float32Array,
  wedges: Uint32Array,
): Promise<Anchors> {
  const anchors = { vertices: new Uint32Array(positions.length), fractions: new Float32Array(positions.length) };
  for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
    if (vertex % 4096 === 0) await job.advance('Carrying attributes', at / positions.length);
    const triangle = walker.walk(wedges[vertex], positions[at], positions[at + 1], positions[at + 2]);
    for (let corner = 0; corner < 3; corner++) anchors.vertices[at + corner] = source.indices[3 * triangle + corner];
    anchors.fractions[at] = 1 - closest.s - closest.t;
    anchors.fractions[at + 1] = closest.s;
    anchors.fractions[at + 2] = closest.t;
  }
  return anchors;
}

/** Floats and colours are interpolated. Other integers may be labels, so they come from the nearest corner. */
function blend(column: Column, { vertices, fractions }: Anchors): Column {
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
