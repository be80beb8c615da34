import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../comparison/contest.ts';

/** Each filter by its name, with a type and a value for each parameter: the server wants them all spelled out. */
export type Filters = Record<string, Record<string, (string | number | boolean)[]>>;

/** Undefined where MeshLab is not installed, or fails. */
export function runMeshlab(folder: string, path: string, filters: Filters): Entry | undefined {
  const [script, output] = [join(folder, 'meshlab.mlx'), join(folder, 'meshlab.ply')];
  const elements = Object.entries(filters).map(([filter, parameters]) => {
    const settings = Object.entries(parameters).map(
      ([name, [type, value, more = '']]) => `<Param type="Rich${type}" name="${name}" value="${value}" ${more}/>`,
    );
    return `<filter name="${filter}">${settings.join('')}</filter>`;
  });
  const timed = (body: string): number => {
    writeFileSync(script, `<!DOCTYPE FilterScript><FilterScript>${body}</FilterScript>`);
    const start = performance.now();
    const words = ['--auto-servernum', 'meshlabserver', '-i', path, '-o', output, '-s', script];
    return spawnSync('xvfb-run', words).status === 0 && existsSync(output) ? performance.now() - start : Number.NaN;
  };
  // The same command with no filter gives the time for starting, reading and writing.
  const overhead = timed('');
  const wholeMs = Number.isNaN(overhead) ? overhead : timed(elements.join(''));
  if (Number.isNaN(wholeMs)) return undefined;
  return { who: 'MeshLab', computeMs: Math.max(1, wholeMs - overhead), wholeMs, isPeer: true, output, facts: {} };
}
