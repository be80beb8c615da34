// The grid files that a conversion between coordinate systems may need.
import { aboutFile } from '../../core/errors.ts';
import { type BlobRef, getBlob } from '../../core/store.ts';
import type { Grids } from '../../formats/georeference/grids.ts';
import type { ParameterValues } from '../../geometry/layer.ts';
import type { FileTask, Parameter, ToolContext } from '../declaration.ts';

export const GRID_PARAMETERS: Parameter[] = [
  {
    name: 'grid',
    label: 'Datum grid',
    help: 'An NTv2 file (.gsb), for a datum whose shift needs one.',
    type: 'file',
    placeholder: 'FILE',
    panel: 'more',
  },
  {
    name: 'geoid',
    label: 'Geoid',
    help: 'A GTX or GeoTIFF file, to take heights between the ellipsoid and a geoid.',
    type: 'file',
    placeholder: 'FILE',
    panel: 'more',
  },
];

export const READ_GRID: FileTask<null, BlobRef> = {
  name: 'read-grid',
  load: async () => (await import('../../formats/georeference/grids.ts')).readGridFile,
};

export async function gridsOf({ job, runTask }: ToolContext, { grid, geoid }: ParameterValues): Promise<Grids> {
  const { parseDatumGrid, parseGeoid } = await import('../../formats/georeference/grids.ts');
  const read = async <Parsed>(
    path: unknown,
    parse: (bytes: Uint8Array) => Parsed,
  ): Promise<Awaited<Parsed> | undefined> => {
    if (typeof path !== 'string') return undefined;
    const blob = await runTask(READ_GRID, path, null);
    const bytes = await getBlob(job.store, blob, Uint8Array);
    await job.store.remove(blob.blob);
    return await aboutFile(path, async () => parse(bytes));
  };
  return { datum: await read(grid, parseDatumGrid), geoid: await read(geoid, parseGeoid) };
}
