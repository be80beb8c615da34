import { combineMeshes } from '../../algorithms/boolean/combine-meshes.ts';
import { cylinder } from '../../algorithms/boolean/shapes.ts';
import type { Groove } from '../../algorithms/morphology/grooves.ts';
import { leadIn } from '../../algorithms/solids/lead-in.ts';
import { refinementFor, removeGrooves } from '../../algorithms/solids/remove-grooves.ts';
import { UsageError } from '../../core/errors.ts';
import { centreOf, diagonalOf } from '../../geometry/bounds.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { add, length, normalize, scale, subtract } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import { removal, solidTool } from '../shared/solid-tool.ts';
import type { drill } from './declaration.ts';

const MISS = 'the hole does not reach the solid';

export const run: ToolFunction<typeof drill> = async (context, inputs, parameters) => {
  const [{ job }, { solid }, { from, to, diameter, through }] = [context, inputs, parameters];
  const depth = length(subtract(to, from));
  if (depth === 0) throw new UsageError("the hole's two ends are one point");
  const [way, radius] = [normalize(subtract(to, from)), diameter / 2];
  const span = solid.bounds ? diagonalOf(solid.bounds) + length(subtract(from, centreOf(solid.bounds))) : 0;
  const [before, after] = through ? [span, span] : [await leadIn(job, solid, from, way, radius), 0];
  const hole: Groove = { from: add(from, scale(way, -before)), to: add(to, scale(way, after)), radius, isFlat: true };

  const inVoxels = solidTool<typeof drill>(
    'drill',
    async (_, grid, _parameters, _inputs, loaded) => {
      const { data, measured } = await removeGrooves(context, loaded, [hole]);
      return { ...removal(context, grid, data, MISS), measured };
    },
    () => refinementFor([hole]),
  );
  const isExact = solid.kind === 'mesh' && parameters.mesh && parameters.resolution === undefined;
  const result = isExact
    ? await combineMeshes(
        context,
        [solid, await buildMesh(job, cylinder(hole.from, hole.to, radius))],
        'subtract',
        MISS,
      )
    : await inVoxels(context, inputs, parameters);
  return { ...result, report: { ...result.report, depth } };
};
