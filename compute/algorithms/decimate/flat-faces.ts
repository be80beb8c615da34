import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { nextCorner, normalOn, previousCorner } from '../../geometry/topology/triangles.ts';
import { add, dot, normalize, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { type CornerLinks, linkCorners, NONE } from './corner-links.ts';
import { DENT, type Holds, MAX_PLANES, PLANE_BITS, PLANE_WORDS } from './holds.ts';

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
/** A triangle is no part of a face that it is tilted from by more than this cosine. */
const MIN_FACING = 0.5;
/** Where neighbours at under 25° have this fraction of a face's area, it is one facet of a curved surface. */
const FACET = { cosine: 0.9, area: 0.7 };

/** Of a normal distribution, in standard deviations. */
const QUARTILE = 0.67;
/** In noise, a vertex stands out about this many times as far as the least rise to a neighbour. */
const RISES = 5;

interface Face {
  area: number;
  plane: number[];
  vertices: number[];
}

/**
 * Finds the flat faces that matter to a result of `target` triangles, exact or scanned, by growing regions from seeds that are spread by
 * area. Growth soon ends on a curved surface, so the cost is linear in the flat triangles. Undefined if there is none.
 */
export function findFlatFaces(
  surface: Surface,
  areas: Float32Array,
  diagonal: number,
  target: number,
): Holds | undefined {
  const links = linkCorners(surface.indices, surface.positions.length / 3);
  const region = new Region(surface, links, areas);
  const { triangles: seeds, points, area } = sampleSurface(surface, SEEDS, areas);
  const leastArea = area * Math.max(LEAST_FACE.ofResultTriangle / target, LEAST_FACE.ofMesh);
  const faces: Face[] = [];
  const isTried = new Uint8Array(areas.length);
  for (const [index, seed] of seeds.entries()) {
    if (isTried[seed]) continue;
    const farness = Math.abs(points[3 * index]) + Math.abs(points[3 * index + 1]) + Math.abs(points[3 * index + 2]);
    const isFlat = region.grow(seed, Math.max(FLATNESS * diagonal, ROUNDINGS * farness));
    for (const triangle of region.triangles) isTried[triangle] = 1;
    if (isFlat && region.triangles.length > 1 && region.area >= leastArea / 4 && !region.isFacet())
      faces.push(region.take(0));
  }
  isTried.fill(0);
  for (let index = 0; index < seeds.length; index += NOISY_SEED_STEP) {
    if (isTried[seeds[index]] || !region.grow(seeds[index], Infinity, NOISY.sample)) continue;
    const noise = region.spread;
    if (region.triangles.length < NOISY.sample || noise < FLATNESS * diagonal * MAX_SPREAD) continue;
    const isFlat = region.grow(seeds[index], NOISY.tolerance * noise, Infinity, NOISY.sample);
    if (region.triangles.length < NOISY.leastTriangles) continue;
    for (const triangle of region.triangles) isTried[triangle] = 1;
    if (
      isFlat &&
      region.spread > 0.6 * noise &&
      region.area >= Math.max(leastArea, NOISY.leastArea * area) &&
      region.roughness() > NOISY.roughness * region.spread
    )
      faces.push(region.take(NOISY.slack * region.spread));
  }
  const held = withoutFacets(faces, links.heads.length).filter((face) => face.area >= leastArea);
  return held.length > 0 ? holdsOf(held, links.heads.length, (LEAST_UNDENTED * area) / target) : undefined;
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
    planes.set([...plane, area >= leastUndented ? DENT.area * area : ANY_AREA], PLANE_WORDS * number);
    for (const vertex of vertices)
      ofVertex[vertex] = ((ofVertex[vertex] << PLANE_BITS) | number) & (2 ** (3 * PLANE_BITS) - 1);
  }
  return { planes, ofVertex };
}

/** Connected triangles near one plane, which is fitted again each time that they double. */
class Region {
  readonly triangles: number[] = [];
  area = 0;
  /** The root mean square distance of its vertices from its plane. */
  spread = 0;
  private readonly vertices: number[] = [];
  private readonly plane = new Float64Array(4);
  private readonly normal = new Float64Array(3);
  /** The last growth that each was part of. A triangle of a face that is taken has `NONE`. */
  private readonly triangleMarks: Uint32Array;
  private readonly vertexMarks: Uint32Array;
  private mark = 0;

  constructor(
    private readonly surface: Surface,
    private readonly links: CornerLinks,
    private readonly areas: Float32Array,
  ) {
    this.triangleMarks = new Uint32Array(areas.length);
    this.vertexMarks = new Uint32Array(links.heads.length);
  }

  /**
   * Grows from `seed` to at most `most` triangles, of which the first `trusted` may be at any distance. Returns false
   * as soon as the region is seen to curve.
   */
  grow(seed: number, tolerance: number, most = Infinity, trusted = 1): boolean {
    const { triangles, vertices, triangleMarks } = this;
    const { heads, nexts } = this.links;
    if (triangleMarks[seed] === NONE) return false;
    this.mark++;
    triangles.length = vertices.length = 0;
    this.add(seed);
    this.fit();
    for (let index = 0, fitted = 1; index < vertices.length && triangles.length < most; index++) {
      for (let corner = heads[vertices[index]]; corner !== NONE; corner = nexts[corner]) {
        const triangle = (corner / 3) | 0;
        if (triangleMarks[triangle] >= this.mark) continue;
        if ((triangles.length < trusted || this.isWithin(triangle, tolerance)) && this.facing(triangle) >= MIN_FACING)
          this.add(triangle);
      }
      if (triangles.length < 2 * fitted) continue;
      fitted = triangles.length;
      this.fit();
      if (this.spread > MAX_SPREAD * tolerance) return false;
    }
    if (triangles.length > 1) this.fit();
    return this.spread <= MAX_SPREAD * tolerance;
  }

  /** How far its vertices typically stand out from their neighbours, both ways. A smooth surface bends only one. */
  roughness(): number {
    const { positions, indices } = this.surface;
    const { heads, nexts } = this.links;
    const bumps = this.vertices.slice(0, NOISY.leastTriangles).map((vertex) => {
      let [normal, offset, count]: [Vec3, Vec3, number] = [[0, 0, 0], [0, 0, 0], 0];
      let leastRise = Infinity;
      for (let corner = heads[vertex]; corner !== NONE; corner = nexts[corner], count++) {
        const next = indices[nextCorner(corner)];
        leastRise = Math.min(leastRise, Math.abs(this.heightOf(next) - this.heightOf(vertex)));
        normal = add(normal, normalOn(positions, vertex, next, indices[previousCorner(corner)]));
        offset = add(offset, subtract(vectorAt(positions, next), vectorAt(positions, vertex)));
      }
      // Along a rib or a groove, some neighbour is level with the vertex.
      return Math.max(-RISES * leastRise, Math.min(RISES * leastRise, dot(normalize(normal), offset) / count));
    });
    bumps.sort((a, b) => a - b);
    return Math.min(-bumps[bumps.length >> 2], bumps[(3 * bumps.length) >> 2]) / QUARTILE;
  }

  isFacet(): boolean {
    const { indices } = this.surface;
    const { heads, nexts } = this.links;
    const { vertexMarks, triangleMarks, mark } = this;
    let softArea = 0;
    for (const vertex of this.vertices) {
      for (let corner = heads[vertex]; corner !== NONE; corner = nexts[corner]) {
        const triangle = (corner / 3) | 0;
        const hasEdgeOnRegion = vertexMarks[indices[nextCorner(corner)]] === mark;
        if (hasEdgeOnRegion && triangleMarks[triangle] !== mark && this.facing(triangle) > FACET.cosine)
          softArea += this.areas[triangle];
      }
    }
    return softArea > FACET.area * this.area;
  }

  /** The region as a face, which no later region may enter. */
  take(slack: number): Face {
    for (const triangle of this.triangles) this.triangleMarks[triangle] = NONE;
    const vertices = this.vertices.filter((vertex) => slack === 0 || Math.abs(this.heightOf(vertex)) < slack);
    return { area: this.area, plane: [...this.plane, slack], vertices };
  }

  private add(triangle: number): void {
    this.triangles.push(triangle);
    this.triangleMarks[triangle] = this.mark;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const vertex = this.surface.indices[corner];
      if (this.vertexMarks[vertex] !== this.mark) this.vertices.push(vertex);
      this.vertexMarks[vertex] = this.mark;
    }
  }

  /** The plane is square to the triangles' summed normal, through the vertices' mean. */
  private fit(): void {
    const { plane, normal, vertices } = this;
    plane[0] = plane[1] = plane[2] = plane[3] = this.area = 0;
    for (const triangle of this.triangles) {
      this.area += areaVector(this.surface, triangle, normal) / 2;
      for (let axis = 0; axis < 3; axis++) plane[axis] += normal[axis];
    }
    const size = Math.sqrt(plane[0] ** 2 + plane[1] ** 2 + plane[2] ** 2);
    for (let axis = 0; axis < 3; axis++) plane[axis] /= size;
    let sum = 0;
    for (const vertex of vertices) sum += this.heightOf(vertex);
    plane[3] = sum / vertices.length;
    let squares = 0;
    for (const vertex of vertices) squares += this.heightOf(vertex) ** 2;
    this.spread = Math.sqrt(squares / vertices.length);
  }

  private heightOf(vertex: number): number {
    const { plane } = this;
    const { positions } = this.surface;
    const at = 3 * vertex;
    return plane[0] * positions[at] + plane[1] * positions[at + 1] + plane[2] * positions[at + 2] - plane[3];
  }

  private isWithin(triangle: number, tolerance: number): boolean {
    const { indices } = this.surface;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
      if (Math.abs(this.heightOf(indices[corner])) > tolerance) return false;
    return true;
  }

  /** The cosine between a triangle and the plane. One with no area lies in any. */
  private facing(triangle: number): number {
    const { plane, normal } = this;
    const size = areaVector(this.surface, triangle, normal);
    return size > 0 ? (plane[0] * normal[0] + plane[1] * normal[1] + plane[2] * normal[2]) / size : 1;
  }
}
