// Solid angles by methods that know nothing of silhouettes.
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { seededRandom } from '../../compute/core/random.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';

/** A plane through the eye. A side that is missing is uncovered. */
interface Split {
  normal: Vec3;
  sides: (Split | 'covered' | undefined)[];
}

const THIN = 1e-11;

function clipped(polygon: Vec3[], normal: Vec3, sign: number) {
  const heights = polygon.map((corner) => sign * dot(corner, normal));
  if (heights.every((height) => height < THIN)) return undefined;
  if (heights.every((height) => height > -THIN)) return polygon;
  return polygon.flatMap((corner, at) => {
    const next = (at + 1) % polygon.length;
    const kept = heights[at] > -THIN ? [corner] : [];
    if (Math.min(heights[at], heights[next]) > -THIN || Math.max(heights[at], heights[next]) < THIN) return kept;
    return [
      ...kept,
      normalize(add(scale(corner, Math.abs(heights[next])), scale(polygon[next], Math.abs(heights[at])))),
    ];
  });
}

function areaOf([a, ...others]: Vec3[]) {
  return others.slice(1).reduce((sum, c, at) => {
    const b = others[at];
    return sum + 2 * Math.atan2(Math.abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }, 0);
}

/** Exact, in float64: pushes each triangle down a partition of the sphere, and adds the pieces that land in the open. */
export function clippedAngle(triangles: number[], eye: Vec3) {
  let area = 0;
  const insert = (node: Split['sides'][0], piece: Vec3[] | undefined, walls: Vec3[]): Split['sides'][0] => {
    if (!piece || node === 'covered') return node;
    if (!node) {
      area += areaOf(piece);
      return walls
        .filter((wall) => piece.filter((corner) => dot(corner, wall) < 100 * THIN).length > 1)
        .reduce<Split | 'covered'>((inner, normal) => ({ normal, sides: [inner, undefined] }), 'covered');
    }
    const others = walls.filter(
      (wall) => Math.abs(dot(wall, node.normal)) < 0.999 || length(cross(wall, node.normal)) > THIN,
    );
    node.sides = [1, -1].map((sign, side) =>
      node.sides[side] === 'covered' ? 'covered' : insert(node.sides[side], clipped(piece, node.normal, sign), others),
    );
    return node.sides.every((side) => side === 'covered') ? 'covered' : node;
  };
  let root: Split['sides'][0];
  const count = triangles.length / 9;
  for (let step = 0; step < count; step++) {
    // Scattering the order keeps the tree shallow.
    const at = 9 * ((step * 1_000_003) % count);
    const corners = [0, 3, 6].map((k) => normalize(subtract(triangles.slice(at + k, at + k + 3) as Vec3, eye)));
    const turn = dot(corners[0], cross(corners[1], corners[2]));
    if (!(Math.abs(turn) > 1e-14)) continue;
    const walls = corners.map((corner, k) => normalize(scale(cross(corner, corners[(k + 1) % 3]), Math.sign(turn))));
    root = insert(root, corners, walls);
  }
  return area;
}

/** By three-mesh-bvh, with random rays in the cone round the mesh's bounding sphere. `sigma` is the sampling error. */
export function castAngle(triangles: number[], eye: Vec3, rays: number) {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(Float32Array.from(triangles), 3));
  const bvh = new MeshBVH(geometry);
  geometry.computeBoundingSphere();
  const { center, radius } = geometry.boundingSphere;
  const toCentre = subtract(center.toArray(), eye);
  const height = length(toCentre) > radius ? 1 - Math.sqrt(1 - (radius / length(toCentre)) ** 2) : 2;
  const ahead = normalize(toCentre);
  const across = normalize(cross(ahead, [0.3, 0.5, 0.7]));
  const down = cross(ahead, across);
  const random = seededRandom(7);
  const ray = new Ray(new Vector3(...eye));
  let hits = 0;
  for (let cast = 0; cast < rays; cast++) {
    const [z, turn] = [1 - height * random(), 2 * Math.PI * random()];
    const sideways = add(scale(across, Math.cos(turn)), scale(down, Math.sin(turn)));
    ray.direction.fromArray(add(scale(ahead, z), scale(sideways, Math.sqrt(1 - z * z))));
    if (bvh.raycastFirst(ray, DoubleSide)) hits++;
  }
  const [cone, share] = [2 * Math.PI * height, hits / rays];
  return { angle: cone * share, sigma: cone * Math.sqrt((share * (1 - share)) / rays) };
}

/** The rectangle from (x0, y0) to (x1, y1), from a height above its plane's origin. */
export function rectangleAngle(x0: number, y0: number, x1: number, y1: number, height: number) {
  const toCorner = (x: number, y: number) => Math.atan2(x * y, height * Math.hypot(x, y, height));
  return toCorner(x1, y1) - toCorner(x0, y1) - toCorner(x1, y0) + toCorner(x0, y0);
}

/** The box from the origin to `size`, from outside: the sum of the faces that are turned to the eye. */
export function boxAngle(eye: Vec3, size: Vec3 = [1, 1, 1]) {
  return [0, 1, 2].reduce((sum, axis) => {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    const height = Math.max(eye[axis] - size[axis], -eye[axis]);
    return sum + (height > 0 ? rectangleAngle(-eye[u], -eye[v], size[u] - eye[u], size[v] - eye[v], height) : 0);
  }, 0);
}
