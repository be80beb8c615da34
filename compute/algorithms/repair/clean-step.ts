import type { Mesh } from '../../geometry/mesh.ts';

/** What one step of cleaning made, and how many things it changed. With a count of 0 the mesh is as it was. */
export interface CleanStep {
  mesh: Mesh;
  count: number;
}
