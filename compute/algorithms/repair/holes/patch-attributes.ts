import { asNumbers, bytesOf, isFloat } from '../../../core/scalars.ts';
import { type Column, elementBytes, NORMAL, UV } from '../../../geometry/attribute.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { sequence } from '../../../geometry/records.ts';
import { gather } from '../../../geometry/reorder.ts';
import { nextCorner, normalOf, triangleOf } from '../../../geometry/topology/triangles.ts';
import { dot, normalize, type Vec3, vectorAt } from '../../../geometry/vector.ts';

const CREASE_COSINE = Math.cos(Math.PI / 3);

/**
 * A patch borrows its rim's vertices, whose normals are wrong for it where the rim is a crease. From
 * `firstCorner` on, such corners get a copy of their vertex with the triangle's own normal.
 */
export function withPatchNormals(mesh: Mesh, firstCorner: number): Mesh {
  const column = mesh.columns.find(
    ({ name, type, components }) => name === NORMAL && isFloat(type) && components === 3,
  );
  if (!column) return mesh;
  const normals = asNumbers(column.type, column.bytes);
  const facingAt = (corner: number): Vec3 => normalize(normalOf(mesh, triangleOf(corner)));
  const creased = sequence(mesh.indices.length - firstCorner, firstCorner).filter(
    (corner) => dot(facingAt(corner), normalize(vectorAt(normals, mesh.indices[corner]))) < CREASE_COSINE,
  );
  if (creased.length === 0) return mesh;

  const result = withOwnVertices(mesh, creased);
  const copied = asNumbers(column.type, result.columns[mesh.columns.indexOf(column)].bytes);
  for (const corner of creased) copied.set(facingAt(corner), 3 * result.indices[corner]);
  return result;
}

/** A triangle of a patch. */
export interface PatchTriangle {
  vertices: number[];
  /** A side of the rim, in the chart and the material that the triangle takes. */
  side: number;
  /** For each corner, the vertex whose texture coordinates it takes. */
  donors: number[];
}

/**
 * The triangles of a patch on its rim's vertices. Where texture seams cross the rim, each triangle keeps to one chart;
 * between charts it would show all that lies between them in the image.
 */
export function patchTriangles(mesh: Mesh, loops: number[][], triangles: Vec3[]): PatchTriangle[] {
  const column = uvColumnOf(mesh);
  const uvs = column && asNumbers(column.type, column.bytes);
  const { indices, triangleMaterials } = mesh;
  const isSeam = (before: number, side: number): boolean =>
    uvs !== undefined &&
    ([0, 1].some((c) => uvs[2 * indices[nextCorner(before)] + c] !== uvs[2 * indices[side] + c]) ||
      triangleMaterials?.[triangleOf(before)] !== triangleMaterials?.[triangleOf(side)]);
  let chartCount = 0;
  const places = loops.flatMap((sides) => {
    const seams = sides.map((side, at) => isSeam(sides.at(at - 1) as number, side));
    const [first, total] = [chartCount, seams.filter(Boolean).length || 1];
    let passed = 0;
    const charts = seams.map((seam) => {
      passed += Number(seam);
      return first + (passed % total);
    });
    // Nothing says that two rims are in one chart.
    if (uvs) chartCount += total;
    return sides.map((side, at) => ({
      side,
      chart: charts[at],
      before: sides.at(at - 1) as number,
      chartBefore: charts.at(at - 1),
    }));
  });
  return triangles.map((triangle) => {
    const corners = triangle.map((place) => places[place]);
    const verticesIn = (chart: number): (number | undefined)[] =>
      corners.map((corner) =>
        corner.chart === chart
          ? indices[corner.side]
          : corner.chartBefore === chart
            ? indices[nextCorner(corner.before)]
            : undefined,
      );
    const reach = ({ chart }: { chart: number }): number =>
      verticesIn(chart).filter((vertex) => vertex !== undefined).length;
    const { side, chart } = corners.reduce((best, corner) => (reach(corner) > reach(best) ? corner : best), corners[1]);
    const own = verticesIn(chart);
    return {
      side,
      vertices: own.map((vertex, k) => vertex ?? indices[corners[k].side]),
      donors: own.map((vertex) => vertex ?? indices[side]),
    };
  });
}

/** From `firstCorner` on, gives each corner the texture coordinates of its donor. */
export function withPatchUvs(mesh: Mesh, firstCorner: number, donors: number[]): Mesh {
  const column = uvColumnOf(mesh);
  const moved = sequence(donors.length, firstCorner).filter(
    (corner) => donors[corner - firstCorner] !== mesh.indices[corner],
  );
  if (!column || moved.length === 0) return mesh;
  const result = withOwnVertices(mesh, moved);
  const uvs = asNumbers(column.type, result.columns[mesh.columns.indexOf(column)].bytes);
  for (const corner of moved) {
    const from = 2 * donors[corner - firstCorner];
    uvs.copyWithin(2 * result.indices[corner], from, from + 2);
  }
  return result;
}

function uvColumnOf({ columns }: Mesh): Column | undefined {
  return columns.find(({ name, type, components }) => name === UV && isFloat(type) && components === 2);
}

/** Gives each of the corners a copy of its vertex. */
function withOwnVertices(mesh: Mesh, corners: Uint32Array): Mesh {
  const before = mesh.positions.length / 3;
  const sources = sequence(before + corners.length);
  const indices = mesh.indices.slice();
  for (const [copy, corner] of corners.entries()) {
    sources[before + copy] = indices[corner];
    indices[corner] = before + copy;
  }
  const columns = mesh.columns.map((column) => ({
    ...column,
    bytes: gather(column.bytes, elementBytes(column), sources),
  }));
  return {
    ...mesh,
    indices,
    columns,
    positions: new Float32Array(gather(bytesOf(mesh.positions), 12, sources).buffer),
  };
}
