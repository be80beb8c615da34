import earcut from 'earcut';
import { InputError } from '../core/errors.ts';
import { TripleList } from '../core/triple-list.ts';
import { grouped } from '../core/wording.ts';
import { MAX_MESH_ELEMENTS } from './mesh.ts';
import { add, cross, dot, subtract, type Vec3, vectorAt } from './vector.ts';

export function checkMeshSize(count: number, elements: 'triangles' | 'vertices'): void {
  if (count > MAX_MESH_ELEMENTS) {
    throw new InputError(`the mesh has more than ${grouped(MAX_MESH_ELEMENTS)} ${elements}, which is the limit`);
  }
}

/** Collects polygons as triangles. Faces may arrive before their vertices, so each starts as a fan. */
export class FaceList {
  private readonly triangles: TripleList<Uint32Array>;
  /** First triangle and corner count of each face that has more than three corners. */
  private readonly polygons = new TripleList(Uint32Array);

  constructor(expectedTriangles?: number) {
    this.triangles = new TripleList(Uint32Array, expectedTriangles);
  }

  get triangleCount(): number {
    return this.triangles.count;
  }

  addTriangle(a: number, b: number, c: number): void {
    this.triangles.push(a, b, c);
    checkMeshSize(this.triangles.count, 'triangles');
  }

  addPolygon(corners: ArrayLike<number>, count: number): void {
    if (count > 3) this.polygons.push(this.triangles.count, count, 0);
    for (let i = 2; i < count; i++) this.addTriangle(corners[0], corners[i - 1], corners[i]);
  }

  /**
   * The triangles, with the fan of each concave polygon replaced by triangles that lie inside it.
   * Each of `followers` holds a value for every corner, and is rearranged to match.
   */
  triangulate(points: ArrayLike<number>, followers: readonly Uint32Array[] = []): Uint32Array {
    const indices = this.triangles.toArray();
    for (let polygon = 0; polygon < this.polygons.count; polygon++) {
      const at = 3 * this.polygons.values[3 * polygon];
      const count = this.polygons.values[3 * polygon + 1];
      const end = at + 3 * (count - 2);
      if (count === 4 && isSoundQuad(indices, at, points)) continue;
      const ears = earsOfConcaveFan(indices.subarray(at, end), points);
      if (ears) for (const list of [indices, ...followers]) recutFan(list.subarray(at, end), ears);
    }
    return indices;
  }
}

/** Whether both halves of the fan at `at` face the same way. Quads are common enough to be spared the general test. */
function isSoundQuad(indices: Uint32Array, at: number, points: ArrayLike<number>): boolean {
  const [a, b, c, d] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2], 3 * indices[at + 5]];
  let [bc, cd, bd, cc] = [0, 0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const toB = points[b + axis] - points[a + axis];
    const toC = points[c + axis] - points[a + axis];
    const toD = points[d + axis] - points[a + axis];
    bc += toB * toC;
    cd += toC * toD;
    bd += toB * toD;
    cc += toC * toC;
  }
  // (b x c) . (c x d), by Lagrange's identity.
  return bc * cd - bd * cc > 0;
}

function outlineOf(fan: Uint32Array): number[] {
  return [fan[0], fan[1], ...fan.filter((_, at) => at % 3 === 2)];
}

/** Triangles as places in the polygon's outline; undefined where the fan should stay. */
function earsOfConcaveFan(fan: Uint32Array, points: ArrayLike<number>): number[] | undefined {
  const apex = vectorAt(points, fan[0]);
  const normals: Vec3[] = [];
  for (let at = 0; at < fan.length; at += 3) {
    normals.push(cross(subtract(vectorAt(points, fan[at + 1]), apex), subtract(vectorAt(points, fan[at + 2]), apex)));
  }
  const normal = normals.reduce(add);
  if (!normals.some((triangleNormal) => dot(triangleNormal, normal) < 0)) return undefined;

  const sizes = normal.map(Math.abs);
  const w = sizes.indexOf(Math.max(...sizes));
  const flat = outlineOf(fan).flatMap((corner) => {
    const offset = subtract(vectorAt(points, corner), apex);
    return [offset[(w + 1) % 3] * Math.sign(normal[w]), offset[(w + 2) % 3]];
  });
  const ears = earcut(flat);
  return ears.length > 0 && ears.length <= fan.length ? ears : undefined;
}

function recutFan(fan: Uint32Array, ears: number[]): void {
  const corners = outlineOf(fan);
  // Repeated corners give fewer ears than the fan has places; the rest become triangles of no area.
  fan.fill(corners[0]);
  for (let at = 0; at < ears.length; at++) fan[at] = corners[ears[at]];
}
