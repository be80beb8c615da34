// Tools compute in float32, which cannot hold pieces that lie very far apart.
import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { getBlob } from '../core/store.ts';
import { rounded } from '../core/wording.ts';
import { centreOf, diagonalOf, unionOf } from '../geometry/bounds.ts';
import { withCoordinates } from '../geometry/build-mesh.ts';
import { areaVector } from '../geometry/distance/closest-point.ts';
import { type ExactShape, findPieces } from '../geometry/far-pieces.ts';
import type { LayerData } from '../geometry/layer.ts';
import { loadCoordinates, type MeshData } from '../geometry/mesh.ts';
import { type Vec3, vec3 } from '../geometry/vector.ts';
import type { ToolCall, ToolDeclaration } from './declaration.ts';

/** In diagonals of the largest piece: far enough that no piece is nearer another than itself, and a speck is a stray. */
const PITCH = 5;
/** Float32 spoils a triangle whose corners it moves by this fraction of the triangle's width. */
const HARMFUL_ROUNDING = 0.02;
/** A mesh may have so much of its area spoilt, in specks. */
const HARMLESS_AREA = 0.01;

/** The tool's function, made right for wide meshes as its declaration says, or else refusing those it would spoil. */
export function forWideMeshes(tool: ToolDeclaration, compute: ToolCall): ToolCall {
  return async (context, inputs, parameters) => {
    const { job } = context;
    const meshes = Object.entries(inputs).filter((entry): entry is [string, MeshData] => entry[1].kind === 'mesh');
    if (tool.farPieces === 'exact' || !meshes.some(([, mesh]) => mesh.coordinates))
      return compute(context, inputs, parameters);
    const isGathered = tool.farPieces === 'gathered' && meshes.length === Object.keys(inputs).length;
    const gathering = isGathered ? await gather(job, Object.fromEntries(meshes)) : undefined;
    if (!gathering) {
      for (const [, mesh] of meshes) await checkPrecision(job, tool, mesh);
      return compute(context, inputs, parameters);
    }
    const output = await compute(context, gathering.inputs, parameters);
    for (const result of [output, ...(output.extras ?? [])]) result.data = await gathering.scatter(result.data);
    return output;
  };
}

async function shapeOf({ store }: Job, mesh: MeshData): Promise<ExactShape> {
  return { points: await loadCoordinates(store, mesh), indices: await getBlob(store, mesh.indices, Uint32Array) };
}

interface Gathering {
  inputs: Record<string, MeshData>;
  /** Puts the pieces of a result back where they came from. */
  scatter(result: LayerData): Promise<LayerData>;
}

/** Moves the pieces on to a small lattice. Undefined if that gains nothing, or the meshes do not share their pieces. */
async function gather(job: Job, given: Record<string, MeshData>): Promise<Gathering | undefined> {
  const meshes = Object.values(given);
  const shapes: ExactShape[] = [];
  for (const mesh of meshes) shapes.push(await shapeOf(job, mesh));
  const whole = unionOf(meshes.map(({ bounds }) => bounds));
  const { pieceOf, bounds } = findPieces(shapes, whole);
  const pitch = PITCH * bounds.reduce((most, box) => Math.max(most, diagonalOf(box)), 0);
  const across = Math.ceil(Math.cbrt(bounds.length));
  const hasEveryPiece = ({ indices }: ExactShape, index: number): boolean =>
    new Set(indices.map((vertex) => pieceOf[index][vertex])).size === bounds.length;
  if (!(pitch > 0 && 4 * across * pitch < diagonalOf(whole)) || !shapes.every(hasEveryPiece)) return undefined;

  const shifts = bounds.map((box, piece): Vec3 => {
    const centre = centreOf(box);
    return vec3((axis) => (Math.floor(piece / across ** axis) % across) * pitch - centre[axis]);
  });
  const inputs: Record<string, MeshData> = {};
  for (const [index, key] of Object.keys(given).entries()) {
    const points = shapes[index].points.map((value, at) => value + shifts[pieceOf[index][(at / 3) | 0]][at % 3]);
    inputs[key] = await withCoordinates(job.store, meshes[index], points);
  }
  const scatter = async (result: LayerData): Promise<LayerData> => {
    if (result.kind !== 'mesh') return result;
    const same = meshes[Object.values(inputs).findIndex(({ positions }) => positions.blob === result.positions.blob)];
    if (same)
      return {
        ...result,
        origin: same.origin,
        bounds: same.bounds,
        positions: same.positions,
        coordinates: same.coordinates,
      };
    const points = await loadCoordinates(job.store, result);
    for (let at = 0; at < points.length; at += 3) {
      const [x, y, z] = vec3((axis) => Math.round(points[at + axis] / pitch));
      const shift = shifts[x + across * (y + across * z)] ?? shifts[0];
      for (let axis = 0; axis < 3; axis++) points[at + axis] -= shift[axis];
    }
    return withCoordinates(job.store, result, points);
  };
  return { inputs, scatter };
}

async function checkPrecision(job: Job, tool: ToolDeclaration, mesh: MeshData): Promise<void> {
  if (!mesh.coordinates) return;
  const { points, indices } = await shapeOf(job, mesh);
  const [exact, normal] = [{ positions: points, indices }, new Float64Array(3)];
  let [area, spoilt, worst] = [0, 0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    const twice = areaVector(exact, at / 3, normal);
    let reach = 0;
    for (let axis = 0; axis < 3; axis++)
      reach = Math.max(reach, Math.abs(points[3 * indices[at] + axis] - mesh.origin[axis]));
    const rounding = reach * 2 ** -25;
    area += twice;
    if (rounding <= HARMFUL_ROUNDING * Math.sqrt(twice)) continue;
    spoilt += twice;
    worst = Math.max(worst, rounding);
  }
  if (spoilt <= HARMLESS_AREA * area) return;
  throw new InputError(
    `the mesh is ${rounded(diagonalOf(mesh.bounds), 3)} across, too wide for the size of its triangles: ${tool.title} would move some by about ${rounded(worst, 1)}; split it with Select, and work on each piece`,
  );
}
