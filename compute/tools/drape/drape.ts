import { drapeRaster } from '../../algorithms/terrain/drape.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { drape } from './declaration.ts';

export const run: ToolFunction<typeof drape> = async (context, { image, heights }) => ({
  data: await drapeRaster(context, image, heights),
  report: {},
});
