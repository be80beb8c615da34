import { join } from 'node:path';
import { lensOfParameters } from '../../compute/formats/colmap/lens-models.ts';
import { rotationLookingAt } from '../../compute/geometry/camera.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { colorize } from '../../compute/tools/colorize/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { tasksInPlace } from '../../compute/tools/tasks.ts';
import { file, folder, newJob } from './workspace.ts';

export const [WIDTH, HEIGHT, FOCAL] = [80, 60, 50];
export const LENS = lensOfParameters(WIDTH, HEIGHT, { f: FOCAL, cx: WIDTH / 2, cy: HEIGHT / 2 });

/** Looking straight down, with north at the top. */
export function camerasAt(centres) {
  const cameras = Object.entries(centres).map(([name, centre]) => ({
    name,
    lens: 0,
    centre,
    rotation: rotationLookingAt(centre, centre.with(2, 0), [0, 1, 0]),
  }));
  return { kind: 'cameras', lenses: [LENS], cameras };
}

let folders = 0;
/** A new folder of these files. */
export function photos(contents) {
  folders++;
  for (const [name, content] of Object.entries(contents)) file(`photos-${folders}/${name}`, content);
  return join(folder, `photos-${folders}`);
}

/** `contents` is a folder of photos, or their files by name. */
export async function colorized(inputs, contents, parameters = {}, { gpu = undefined, memoryMb = 1024 } = {}) {
  const job = newJob({ memoryMb });
  const images = typeof contents === 'string' ? contents : photos(contents);
  const setting = { runTask: tasksInPlace(job, nodeFiles) };
  const { data, report, files } = await runTool(job, colorize, inputs, { images, ...parameters }, gpu, setting);
  return { data, files, facts: report.facts, warnings: job.warnings };
}
