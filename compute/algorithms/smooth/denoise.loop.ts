import type { Job } from '../../core/job.ts';
import { median } from '../../core/quantile.ts';
import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { type Fans, fansOf } from '../../geometry/topology/fans.ts';
import { defineLoop, type Loop, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';

/** In each round. */
const FILTER_STEPS = 2;
const FIT_STEPS = 4;
/** A triangle's record: its unit normal and its area. */
const WORDS = 4;
/** The filter takes in normals that differ by this many times the noise, if that is more than the crease angle. */
const NOISE_REACH = 6;
/** A mesh of fewer triangles was drawn, and its angles are no noise. */
const LEAST_SCANNED = 500;
const GRAIN = 8192;

/** What a step reads, and the array that it fills. */
interface Step extends Surface, Fans {
  faces: Float32Array;
  cosine: number;
  into: Float32Array;
}

export const facesLoop = defineLoop('denoise:faces', (step: Step) => (first, end) => {
  const { into } = step;
  const normal = new Float64Array(3);
  for (let triangle = first; triangle < end; triangle++) {
    const area = areaVector(step, triangle, normal);
    for (let axis = 0; axis < 3; axis++) into[WORDS * triangle + axis] = normal[axis] / area || 0;
    into[WORDS * triangle + 3] = area;
  }
});

/** Turns each normal towards those round it that are within the crease angle, the more the nearer they are. */
export const filterLoop = defineLoop('denoise:filter', (step: Step) => (first, end) => {
  const { indices, starts, triangles, faces, cosine, into } = step;
  for (let triangle = first, own = WORDS * first; triangle < end; triangle++, own += WORDS) {
    const ownX = faces[own];
    const ownY = faces[own + 1];
    const ownZ = faces[own + 2];
    let x = 0;
    let y = 0;
    let z = 0;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      for (let at = starts[indices[corner]], last = starts[indices[corner] + 1]; at < last; at++) {
        const other = WORDS * triangles[at];
        const likeness = ownX * faces[other] + ownY * faces[other + 1] + ownZ * faces[other + 2] - cosine;
        const weight = (likeness + Math.abs(likeness)) * likeness * faces[other + 3];
        x += weight * faces[other];
        y += weight * faces[other + 1];
        z += weight * faces[other + 2];
      }
    }
    const each = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
    into[own] = x * each;
    into[own + 1] = y * each;
    into[own + 2] = z * each;
    into[own + 3] = faces[own + 3];
  }
});

/** Moves each vertex towards its triangles' planes. Those pass through the centroids, so the volume stays. */
export const fitLoop = defineLoop('denoise:fit', (step: Step) => (first, end) => {
  const { positions, indices, starts, triangles, faces, into } = step;
  for (let vertex = first; vertex < end; vertex++) {
    const ownX = positions[3 * vertex];
    const ownY = positions[3 * vertex + 1];
    const ownZ = positions[3 * vertex + 2];
    let x = 0;
    let y = 0;
    let z = 0;
    let total = 0;
    for (let at = starts[vertex], last = starts[vertex + 1]; at < last; at++) {
      const face = WORDS * triangles[at];
      const a = 3 * indices[3 * triangles[at]];
      const b = 3 * indices[3 * triangles[at] + 1];
      const c = 3 * indices[3 * triangles[at] + 2];
      const pull =
        faces[face + 3] *
        (faces[face] * (positions[a] + positions[b] + positions[c] - 3 * ownX) +
          faces[face + 1] * (positions[a + 1] + positions[b + 1] + positions[c + 1] - 3 * ownY) +
          faces[face + 2] * (positions[a + 2] + positions[b + 2] + positions[c + 2] - 3 * ownZ));
      x += pull * faces[face];
      y += pull * faces[face + 1];
      z += pull * faces[face + 2];
      total += 3 * faces[face + 3];
    }
    into[3 * vertex] = ownX + (x / total || 0);
    into[3 * vertex + 1] = ownY + (y / total || 0);
    into[3 * vertex + 2] = ownZ + (z / total || 0);
  }
});

/**
 * A welded surface's positions without their noise: face normals are filtered, and the vertices are fitted to them
 * (Sun, Rosin, Martin and Langbein, 2007). Each round is linear in the triangles, and runs on all cores.
 */
export async function denoised(job: Job, surface: Surface, rounds: number, degrees: number): Promise<Float32Array> {
  const [vertexCount, triangleCount] = [surface.positions.length / 3, surface.indices.length / 3];
  const { starts, triangles } = fansOf(surface.indices, vertexCount);
  const state = {
    positions: toShared(surface.positions.slice()),
    indices: toShared(surface.indices),
    starts: toShared(starts),
    triangles: toShared(triangles),
    faces: sharedArray(Float32Array, WORDS * triangleCount),
    cosine: 1,
  };
  const spare = { positions: toShared(surface.positions.slice()), faces: toShared(state.faces.slice()) };
  const total = rounds * (1 + FILTER_STEPS + FIT_STEPS);
  let done = 0;
  const update = async (name: keyof typeof spare, loop: Loop<Step>): Promise<void> => {
    const [count, into] = [name === 'faces' ? triangleCount : vertexCount, spare[name]];
    const progress: [number, number] = [done / total, ++done / total];
    await parallelFor(job, loop, count, { ...state, into }, { stage: 'Smoothing', progress, grain: GRAIN });
    [state[name], spare[name]] = [into, state[name]];
  };
  for (let round = 0; round < rounds; round++) {
    await update('faces', facesLoop);
    const reach = triangleCount < LEAST_SCANNED ? 0 : Math.min(Math.PI / 2, NOISE_REACH * noiseOf(state));
    state.cosine = Math.cos(Math.max((degrees * Math.PI) / 180, reach));
    for (let step = 0; step < FILTER_STEPS; step++) await update('faces', filterLoop);
    for (let step = 0; step < FIT_STEPS; step++) await update('positions', fitLoop);
  }
  return state.positions.slice();
}

/** In radians: the usual angle from a triangle to the one round it that is most like it. */
function noiseOf({ indices, starts, triangles, faces }: Omit<Step, 'into'>): number {
  const angles: number[] = [];
  for (let own = 0, stride = Math.ceil(indices.length / 12_000); 3 * own < indices.length; own += stride) {
    let most = -1;
    for (const vertex of indices.subarray(3 * own, 3 * own + 3)) {
      for (const other of triangles.subarray(starts[vertex], starts[vertex + 1])) {
        let cosine = 0;
        for (let axis = 0; axis < 3; axis++) cosine += faces[WORDS * own + axis] * faces[WORDS * other + axis];
        if (other !== own) most = Math.max(most, cosine);
      }
    }
    angles.push(Math.acos(Math.min(1, most)));
  }
  return median(angles);
}
