import { dot, vectorAt } from '../../geometry/vector.ts';
import { MAX_PLANES, PLANE_BITS, PLANE_WORDS } from './holds.ts';
import type { AreaSampler } from './sampler.ts';
import { at, type DecimateSpace } from './space.ts';
import type { Holds } from './work-mesh.ts';

const SEEDS = 2048;
/** The least area of a face that is held in its plane. */
const LEAST_FACE = { ofResultTriangle: 0.25, ofMesh: 1 / 1024 };
/** A face under this many of the result's triangles may be covered by its neighbours, or none could go. */
const LEAST_UNDENTED = 2;
const ANY_AREA = 1e30;
/** An exact face is flat to this fraction of the mesh's diagonal, or to a few roundings of its coordinates. */
const [FLATNESS, ROUNDINGS] = [2e-6, 4 * 2 ** -24];
/** A noisy face is sought from one seed in so many, since it must be large to be told from a gentle curve. */
const NOISY_SEED_STEP = 16;
const NOISY = {
  /** The triangles round a seed from which the noise is estimated. */
  sample: 96,
  leastTriangles: 600,
  leastArea: 0.01,
  /** In units of the noise: how far a face's vertices may be from its plane, and how far those that it holds. */
  tolerance: 4.5,
  slack: 3,
  /** Noise differs from one vertex to the next, and a gentle curve hardly does. */
  roughness: 0.25,
};
/** A face's own spread, as a fraction of its tolerance. A curved surface fills the tolerance evenly, and has 0.58. */
const MAX_SPREAD = 0.33;
/** Where neighbours at under 25° have this fraction of a face's area, it is one facet of a curved surface. */
const FACET = { cosine: 0.9, area: 0.7 };

/** Of a normal distribution, in standard deviations. */
const QUARTILE = 0.67;
/** One edit may cover this fraction of a face with triangles that face its way, but lie off it. */
const DENT_AREA = 0.002;
const ANY_SIZE = 2 ** 31 - 1;

interface Face {
  area: number;
  plane: number[];
  vertices: Uint32Array;
}

/**
 * Finds the flat faces that matter to a result of `target` triangles, exact or scanned, by growing regions from seeds that are spread by
 * area. Growth soon ends on a curved surface, so the cost is linear in the flat triangles. Undefined if there is none.
 * The surface must be bound and linked.
 */
export async function findFlatFaces(
  space: DecimateSpace,
  sampler: AreaSampler,
  vertexCount: number,
  diagonal: number,
  target: number,
): Promise<Holds | undefined> {
  const { areas, area } = sampler;
  if (!(area > 0)) return undefined;
  const { simd } = space;
  const region = new Region(space, areas, vertexCount);
  const [seeds, points] = [space.room(Uint32Array, SEEDS), space.room(Float32Array, 3 * SEEDS)];
  await sampler.place(points, seeds);
  const leastArea = area * Math.max(LEAST_FACE.ofResultTriangle / target, LEAST_FACE.ofMesh);
  const faces: Face[] = [];
  const isTried = space.filled(Uint8Array, areas.length);
  for (let index = 0; index < SEEDS; index++) {
    if (isTried[seeds[index]]) continue;
    const farness = Math.abs(points[3 * index]) + Math.abs(points[3 * index + 1]) + Math.abs(points[3 * index + 2]);
    const isFlat = simd.growRegion(seeds[index], Math.max(FLATNESS * diagonal, ROUNDINGS * farness), ANY_SIZE, 1);
    simd.flagRegion(at(isTried));
    if (isFlat && region.size > 1 && region.area >= leastArea / 4 && !region.isFacet()) faces.push(region.take(0));
  }
  simd.fillBytes(at(isTried), 0, isTried.length);
  for (let index = 0; index < SEEDS; index += NOISY_SEED_STEP) {
    if (isTried[seeds[index]] || !simd.growRegion(seeds[index], Infinity, NOISY.sample, 1)) continue;
    const noise = region.spread;
    if (region.size < NOISY.sample || noise < FLATNESS * diagonal * MAX_SPREAD) continue;
    const isFlat = simd.growRegion(seeds[index], NOISY.tolerance * noise, ANY_SIZE, NOISY.sample);
    if (region.size < NOISY.leastTriangles) continue;
    simd.flagRegion(at(isTried));
    if (
      isFlat &&
      region.spread > 0.6 * noise &&
      region.area >= Math.max(leastArea, NOISY.leastArea * area) &&
      region.roughness() > NOISY.roughness * region.spread
    )
      faces.push(region.take(NOISY.slack * region.spread));
  }
  const held = withoutFacets(faces, vertexCount).filter((face) => face.area >= leastArea);
  return held.length > 0 ? holdsOf(held, vertexCount, (LEAST_UNDENTED * area) / target) : undefined;
}

/** A facet that is cut finely has small triangles beside it, so it is told by the whole faces beside it instead. */
function withoutFacets(faces: Face[], vertexCount: number): Face[] {
  const owners = new Int32Array(faces.length > 2 ? vertexCount : 0).fill(-1);
  const neighbours = faces.map(() => new Set<Face>());
  for (const [index, face] of faces.entries()) {
    for (const vertex of faces.length > 2 ? face.vertices : []) {
      const other = owners[vertex] >= 0 && faces[owners[vertex]];
      if (other && dot(vectorAt(face.plane, 0), vectorAt(other.plane, 0)) > FACET.cosine) {
        neighbours[index].add(other);
        neighbours[owners[vertex]].add(face);
      }
      owners[vertex] = index;
    }
  }
  return faces.filter(
    ({ area }, index) =>
      [...neighbours[index]].reduce((sum, other) => sum + Math.min(area, other.area) / 2, 0) <= FACET.area * area,
  );
}

function holdsOf(faces: Face[], vertexCount: number, leastUndented: number): Holds {
  const largest = faces.sort((a, b) => b.area - a.area).slice(0, MAX_PLANES);
  const planes = new Float32Array(PLANE_WORDS * (largest.length + 1));
  const ofVertex = new Uint32Array(vertexCount);
  for (let number = largest.length; number > 0; number--) {
    const { plane, vertices, area } = largest[number - 1];
    planes.set([...plane, area >= leastUndented ? DENT_AREA * area : ANY_AREA], PLANE_WORDS * number);
    for (const vertex of vertices)
      ofVertex[vertex] = ((ofVertex[vertex] << PLANE_BITS) | number) & (2 ** (3 * PLANE_BITS) - 1);
  }
  return { planes, ofVertex };
}

/** The region that the module grew last; see region.as.ts. */
class Region {
  private readonly vertices: Uint32Array;
  private readonly bumps: Float32Array;

  constructor(
    private readonly space: DecimateSpace,
    private readonly areas: Float32Array,
    vertexCount: number,
  ) {
    this.vertices = space.room(Uint32Array, vertexCount);
    this.bumps = space.room(Float32Array, NOISY.leastTriangles);
    space.bind({
      ...{ mark: 0, maxSpread: MAX_SPREAD, regionVertices: this.vertices },
      regionTriangles: space.room(Uint32Array, areas.length),
      triangleMarks: space.filled(Int32Array, areas.length),
      vertexMarks: space.filled(Int32Array, vertexCount),
    });
  }

  get size(): number {
    return this.space.read('regionSize');
  }

  get area(): number {
    return this.space.read('regionArea');
  }

  get spread(): number {
    return this.space.read('regionSpread');
  }

  /** How far its vertices typically stand out from their neighbours, both ways. A smooth surface bends only one. */
  roughness(): number {
    const bumps = this.bumps.subarray(0, this.space.read('regionVertexCount'));
    this.space.simd.findBumps(at(bumps), bumps.length);
    bumps.sort();
    return Math.min(-bumps[bumps.length >> 2], bumps[(3 * bumps.length) >> 2]) / QUARTILE;
  }

  isFacet(): boolean {
    return this.space.simd.areaBeside(at(this.areas), FACET.cosine) > FACET.area * this.area;
  }

  /** The region as a face, which no later region may enter. */
  take(slack: number): Face {
    const { space } = this;
    space.simd.takeRegion(slack);
    const plane = ['planeX', 'planeY', 'planeZ', 'planeOffset'].map((name) => space.read(name));
    return {
      area: this.area,
      plane: [...plane, slack],
      vertices: this.vertices.slice(0, space.read('regionVertexCount')),
    };
  }
}
