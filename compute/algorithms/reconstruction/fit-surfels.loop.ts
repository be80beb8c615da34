import type { Job } from '../../core/job.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { LocalSurface, neighboursFor } from '../normals/local-surface.ts';
import { OwnSheet } from '../normals/own-sheet.ts';
import type { ClearSamples } from '../sampling/clear-samples.ts';
import { Nearest, PointTree, Within } from '../spatial/point-tree.ts';

/** Each surfel is linked to its nearest neighbours and to a few farther ones, which bridge scan lines. */
export const LINKS = 8;
const NEAR_LINKS = 6;
/** A fit that is rougher than this many times the noise, and this fraction of its radius, spans a crease or a wall. */
const [MISFIT_NOISES, MISFIT_RADII] = [1.5, 0.04];
/** Sparse points that are this rough fill a volume, as dust and mismatches do. */
const [SPARSE_SPACINGS, DUST_RADII] = [2.5, 0.23];
/** A sample this many usual spacings from others is doubted by each neighbour whose own are `DENSER` times closer. */
const [DOUBTED_SPACINGS, DENSER, DUST_ROUNDS] = [1.5, 1.7, 4];
/** Neighbours spread evenly over a disc have half their mass as weight. With less than this, they are all far off. */
const LEAST_WEIGHT = 0.25;

/** Small discs of surface, one for each sample and in the same order. */
export interface Surfels {
  /** The samples, moved on to the surface. */
  points: Float64Array;
  normals: Float32Array;
  /** What each stands for; zero for an outlier. */
  areas: Float32Array;
  /** Between the samples round each. */
  spacings: Float32Array;
  /** Of the thin wall or gap that each lies on, or zero. */
  thicknesses: Float32Array;
  /** How far to trust each normal, from 0 to 1. */
  confidences: Float32Array;
  links: Int32Array;
}

class SurfelFitter {
  private readonly tree: PointTree;
  private readonly within = new Within();
  private readonly nearest: Nearest;
  private readonly surface: LocalSurface;
  private readonly sheet: OwnSheet;
  private readonly source: { points: Float64Array; masses: Float32Array };
  private readonly linkDistances = new Float64Array(NEAR_LINKS);
  /** Where the next search starts: neighbours in the tree's order have much the same density. */
  radius = 0.5;
  /** More where the noise is larger, against the spacing there. */
  private wanted = 0.5;

  constructor(
    private readonly samples: ClearSamples,
    private readonly surfels: Surfels,
    neighbours: number,
  ) {
    this.tree = new PointTree(samples.tree);
    this.nearest = new Nearest(neighbours);
    this.surface = new LocalSurface(2 * neighbours);
    this.sheet = new OwnSheet(this.surface);
    this.source = { points: samples.tree.points, masses: samples.masses };
  }

  fit(index: number): void {
    const { surface, sheet, samples, surfels } = this;
    const found = this.findNeighbours(index);
    const { count, radius, weights } = surface;
    this.link(index, found);
    let mass = 0;
    let whole = 0;
    for (let i = 0; i < count; i++) {
      // The sample is left out of its own fit, so that an outlier cannot bend the surface to itself.
      if (found.indices[i] === index) weights[i] *= 0.5;
      mass += weights[i];
      whole += samples.masses[found.indices[i]];
      if (found.indices[i] === index) weights[i] = 0;
    }
    if (!surface.fit()) return;
    const { noise } = samples;
    const spacing = radius * Math.sqrt(Math.PI / count);
    const isSparse = spacing > SPARSE_SPACINGS * samples.spacing;
    if (isSparse && (surface.roughness > DUST_RADII * radius || surface.breadth < 0.05 || mass < LEAST_WEIGHT * whole))
      return;

    const isMisfit =
      Math.max(surface.roughness, Math.abs(surface.height) / 3) >
      Math.max(MISFIT_NOISES * noise, MISFIT_RADII * radius);
    const isOnSheet = isMisfit && sheet.fit(Math.max(2.5 * noise, 0.08 * radius));
    const { normal, roughness, height } = surface;
    if (Math.abs(height) > Math.max(5 * noise, 4 * roughness, 0.3 * radius)) return;
    const thickness = isOnSheet ? sheet.thickness : 0;
    const own = thickness > 0 ? sheet.fraction : 1;
    // What the fit misses of the true shape is no noise, and stays.
    const trust = roughness > MISFIT_NOISES * noise ? ((MISFIT_NOISES * noise) / roughness) ** 2 : 1;
    const step = Math.max(-4 * noise, Math.min(4 * noise, height)) * trust * (1 - 3 / (surface.effectiveCount + 3));
    for (let c = 0; c < 3; c++) {
      surfels.points[3 * index + c] = this.tree.points[3 * index + c] + step * normal[c];
      surfels.normals[3 * index + c] = normal[c];
    }
    surfels.areas[index] =
      (samples.masses[index] * Math.PI * radius * radius) / (2 * Math.max(mass, LEAST_WEIGHT * whole) * own);
    surfels.spacings[index] = spacing / Math.sqrt(own);
    surfels.thicknesses[index] = thickness;
    const doubt = roughness / (noise + 0.05 * radius);
    surfels.confidences[index] =
      ((isOnSheet ? sheet.fraction / own : 1) * Math.min(1, 4 * surface.breadth)) / (1 + doubt * doubt);
  }

  /** A search within a radius needs no sorting, so it is tried first, and is kept if it finds about the right number. */
  private findNeighbours(index: number): Nearest | Within {
    const { tree, within, nearest, surface } = this;
    const x = tree.points[3 * index];
    const y = tree.points[3 * index + 1];
    const z = tree.points[3 * index + 2];
    for (let attempt = 0; attempt < 2 && this.radius > 0; attempt++) {
      const { radius } = this;
      tree.searchWithin(x, y, z, radius, within);
      const excess = within.count / this.wanted;
      const isEnough = excess > 0.75 && excess < 1.5;
      this.radius /= Math.sqrt(isEnough ? 0.5 + 0.5 * excess : Math.max(0.3, excess));
      if (!isEnough) continue;
      this.wanted = Math.min(
        nearest.size,
        neighboursFor(this.samples.noise, radius * Math.sqrt(Math.PI / within.count)),
      );
      surface.gather(this.source, within, within.count, x, y, z, radius);
      return within;
    }
    nearest.clear();
    tree.search(x, y, z, nearest);
    this.radius = Math.sqrt(nearest.distances[nearest.size - 1]);
    this.wanted = Math.min(
      nearest.size,
      neighboursFor(this.samples.noise, this.radius * Math.sqrt(Math.PI / nearest.size)),
    );
    this.radius = Math.sqrt(nearest.distances[this.wanted - 1]);
    surface.gather(this.source, nearest, this.wanted, x, y, z, this.radius);
    return nearest;
  }

  private link(index: number, { indices, distances }: Nearest | Within): void {
    const { linkDistances } = this;
    const { links } = this.surfels;
    const { count } = this.surface;
    const first = LINKS * index;
    for (let slot = 0; slot < NEAR_LINKS; slot++) linkDistances[slot] = Infinity;
    for (let i = 0; i < count; i++) {
      let slot = NEAR_LINKS - 1;
      if (distances[i] >= linkDistances[slot] || indices[i] === index) continue;
      for (; slot > 0 && linkDistances[slot - 1] > distances[i]; slot--) {
        linkDistances[slot] = linkDistances[slot - 1];
        links[first + slot] = links[first + slot - 1];
      }
      linkDistances[slot] = distances[i];
      links[first + slot] = indices[i];
    }
    for (let slot = NEAR_LINKS; slot < LINKS; slot++)
      links[first + slot] = indices[(index + ((slot * count) >> 1)) % count];
  }
}

export const fitRange = defineLoop(
  'fit-surfels',
  ({ samples, surfels, neighbours }: { samples: ClearSamples; surfels: Surfels; neighbours: number }) => {
    const fitter = new SurfelFitter(samples, surfels, neighbours);
    return (first, end) => {
      fitter.radius = 0;
      for (let index = first; index < end; index++) fitter.fit(index);
    };
  },
);

/** Moves each sample on to the surface of its neighbours, of which more are taken as the noise grows. Outliers get no area. */
export async function fitSurfels(job: Job, samples: ClearSamples): Promise<Surfels> {
  const count = samples.masses.length;
  const surfels: Surfels = {
    points: sharedArray(Float64Array, 3 * count),
    normals: sharedArray(Float32Array, 3 * count),
    areas: sharedArray(Float32Array, count),
    spacings: sharedArray(Float32Array, count),
    thicknesses: sharedArray(Float32Array, count),
    confidences: sharedArray(Float32Array, count),
    links: sharedArray(Int32Array, LINKS * count),
  };
  const neighbours = Math.min(neighboursFor(samples.noise, samples.spacing / 1.5), count);
  await parallelFor(job, fitRange, count, { samples, surfels, neighbours }, { stage: 'Fitting normals', grain: 1024 });

  for (let round = 0; round < DUST_ROUNDS; round++) removeDust(surfels, samples.spacing, round === 0);
  return surfels;
}

/** Some outliers lie flat by chance. But they are sparse, and their neighbours are outliers or lie much closer together. */
function removeDust({ areas, spacings, links }: Surfels, usual: number, triesAll: boolean): void {
  const before = areas.slice();
  for (let index = 0; index < areas.length; index++) {
    const isSparse = spacings[index] > DOUBTED_SPACINGS * usual;
    if (!isSparse && !triesAll) continue;
    let doubts = 0;
    for (let link = LINKS * index; link < LINKS * (index + 1); link++) {
      const other = links[link];
      doubts += +(before[other] === 0 || (isSparse && spacings[index] > DENSER * spacings[other]));
    }
    if (2 * doubts > LINKS - +isSparse) areas[index] = 0;
  }
}
