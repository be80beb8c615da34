// The grid files that a conversion between coordinate systems may need.

import { aboutFile } from '../../core/errors.ts';
import { type BlobRef, getBlob } from '../../core/store.ts';
import type { Grids } from '../../formats/georeference/grids.ts';
import type { FileTask } from '../../formats/io/file-task.ts';
import type { Parameter, ToolContext } from '../declaration.ts';
import type { ValuesOf } from '../define-tool.ts';

export const GRID_PARAMETERS = [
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
] as const satisfies Parameter[];

export const READ_GRID: FileTask<null, BlobRef> = {
  name: 'read-grid',
  load: async () => (await import('../../formats/georeference/grids.ts')).readGridFile,
};

export async function gridsOf(
  { job, runTask }: ToolContext,
  { grid, geoid }: ValuesOf<(typeof GRID_PARAMETERS)[number]>,
): Promise<Grids> {
  const { parseDatumGrid, parseGeoid } = await import('../../formats/georeference/grids.ts');
  const read = async <Parsed>(
    path: string | undefined,
    parse: (bytes: Uint8Array) => Parsed,
  ): Promise<Awaited<Parsed> | undefined> => {
    if (path === undefined) return undefined;
    const blob = await runTask(READ_GRID, path, null);
    const bytes = await getBlob(job.store, blob, Uint8Array);
    await job.store.remove(blob.blob);
    return await aboutFile(path, async () => parse(bytes));
  };
  return { datum: await read(grid, parseDatumGrid), geoid: await read(geoid, parseGeoid) };
}
