import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { median } from '../../core/quantile.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { sequence } from '../../geometry/records.ts';
import { type Connectivity, connectivityOf } from '../../geometry/topology/surface.ts';
import { areaOf, normalOf, triangleOf } from '../../geometry/topology/triangles.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { Bvh } from './bvh.ts';
import { PlaneFit } from './plane-fit.ts';

/** Triangles this near to parallel were drawn in one plane. They are a face if they have this fraction of the area. */
const DRAWN_COSINE = 1 - 1e-6;
const LEAST_DRAWN_FACE = 0.001;
/** A scanned face starts as so many triangles round the place, and grows fourfold in each round. */
const FIRST_TRIANGLES = 48;
const GROWTH = 4;
/** It takes in what lies within so many median residuals of its plane. */
const REACH = 4;
const LAST_ROUNDS = 3;

/**
 * The outward normal of the flat face at a place on a mesh. A drawn face gives its own. On a scan, a plane is fitted to
 * a region that grows from the place for as long as the surface stays within its noise. Linear in the triangles.
 */
export async function faceNormalAt(job: Job, whole: Mesh, place: Vec3): Promise<Vec3> {
  const surface = await connectivityOf(job, whole);
  const { mesh } = surface;
  const all = sequence(mesh.indices.length / 3);
  const area = all.reduce((sum, triangle) => sum + areaOf(mesh, triangle), 0);
  if (!(area > 0)) throw new InputError('the mesh has no face to lie on');
  const seed = new Bvh(mesh).nearest(...subtract(place, mesh.origin));
  const facingOf = (region: number[]): Vec3 => region.map((triangle) => normalOf(mesh, triangle)).reduce(add);
  const own = normalize(normalOf(mesh, seed));
  const drawn = facingOf(grown(surface, seed, (at) => dot(normalize(normalOf(mesh, at)), own) > DRAWN_COSINE));
  if (length(drawn) / 2 > LEAST_DRAWN_FACE * area && length(drawn) > 1.01 * length(normalOf(mesh, seed)))
    return normalize(drawn);

  const plane = new PlaneFit();
  const heightOf = (vertex: number): number =>
    Math.abs(dot(subtract(vectorAt(mesh.positions, vertex), vectorAt(plane.centre, 0)), vectorAt(plane.normal, 0)));
  let region = grown(surface, seed, () => true, Math.min(FIRST_TRIANGLES, all.length / FIRST_TRIANGLES));
  let reach = 0;
  for (let most = FIRST_TRIANGLES; most < all.length * GROWTH ** LAST_ROUNDS; most *= GROWTH) {
    await job.advance('Finding the face', Math.min(1, most / all.length));
    const vertices = Int32Array.from(new Set(region.flatMap((triangle) => vectorAt(surface.points, triangle))));
    if (!plane.fit(mesh.positions, vertices.length, vertices)) throw new InputError('the face there has no area');
    // Measured anew in each round, the noise would grow with a curved surface and take in all of it.
    if (most <= GROWTH * FIRST_TRIANGLES) reach = REACH * median(Array.from(vertices, heightOf));
    region = grown(
      surface,
      seed,
      (at) => vectorAt(mesh.indices, at).every((vertex) => heightOf(vertex) <= reach),
      GROWTH * most,
    );
  }
  const normal = vectorAt(plane.normal, 0);
  return scale(normal, dot(normal, facingOf(region)) < 0 ? -1 : 1);
}

/** The triangles that pass a test and are joined to `seed` through such, nearest first. */
function grown(
  { nextOnEdge }: Connectivity,
  seed: number,
  passes: (triangle: number) => boolean,
  most = Infinity,
): number[] {
  const region = [seed];
  const isSeen = new Uint8Array(nextOnEdge.length / 3);
  isSeen[seed] = 1;
  for (let at = 0; at < region.length && region.length < most; at++) {
    for (let side = 3 * region[at]; side < 3 * region[at] + 3; side++) {
      const next = triangleOf(nextOnEdge[side]);
      if (!isSeen[next] && passes(next)) region.push(next);
      isSeen[next] = 1;
    }
  }
  return region;
}
