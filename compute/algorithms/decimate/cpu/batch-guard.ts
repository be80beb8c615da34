import { add, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import type { MeshBatch } from '../batches.ts';
import type { CrossingGuard } from '../crossing-guard.ts';
import type { Edit } from '../edit.ts';
import type { CollapseState } from './state.ts';

const NEAREST_OBSTACLES = 3;

/** Tests the collapses of one batch against the whole mesh. */
export class BatchGuard {
  private edit: Edit | undefined;

  constructor(
    private readonly guard: CrossingGuard,
    private readonly batch: MeshBatch,
  ) {}

  allows({ heads, nexts, vertexAt }: CollapseState, kept: number, gone: number, place: Float32Array): boolean {
    const { vertices, triangles } = this.batch;
    const edit: Edit = { vertex: vertices[kept], place: vectorAt(place, 0), triangles: [], corners: [] };
    for (const end of [kept, gone]) {
      for (let corner = heads[end]; corner >= 0; corner = nexts[corner]) {
        if (vertexAt[corner] < 0) continue;
        const first = corner - (corner % 3);
        const other = kept + gone - end;
        const isLost = vertexAt[first] === other || vertexAt[first + 1] === other || vertexAt[first + 2] === other;
        if (isLost && end === gone) continue;
        edit.triangles.push(triangles ? triangles[first / 3] : first / 3);
        for (let at = first; at < first + 3; at++)
          edit.corners.push(vertices[isLost || at === corner ? kept : vertexAt[at]]);
      }
    }
    this.edit = edit;
    return this.guard.allows(edit);
  }

  /** Follows the collapse that was last allowed. */
  commit(): void {
    if (this.edit) this.guard.commit(this.edit);
  }

  /**
   * Other places for a collapse that was just refused. The two skins of a thin wall stay apart if their vertices face
   * each other, so these are opposite the nearest corners of what was crossed. The edge's ends are tried too.
   */
  detours({ positions }: CollapseState, kept: number, gone: number, place: Vec3, facing: Vec3): Vec3[] {
    const { surface, obstacles } = this.guard;
    const normal = normalize(facing);
    const ends = [vectorAt(positions, kept), vectorAt(positions, gone)];
    const corners = new Set(
      obstacles.flatMap((triangle) => [...surface.indices.subarray(3 * triangle, 3 * triangle + 3)]),
    );
    const opposite = [...corners]
      .map((vertex) => subtract(vectorAt(surface.positions, vertex), place))
      .sort((a, b) => length(a) - length(b))
      .slice(0, NEAREST_OBSTACLES)
      .map((offset) => add(place, subtract(offset, scale(normal, dot(offset, normal)))));
    return [...opposite, ...ends];
  }
}
