// Runs the built command, as a user would.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { dirname, join } from 'node:path';

/** Beside this script in the portable bundle, and beside its folder in a checkout. */
const COMMAND = ['.', '..'].map((way) => join(dirname(process.argv[1]), way, 'cli', 'meshwright.js')).find(existsSync);

// Node would parse these certificates at every start, which takes longer than "info" does.
delete process.env.NODE_EXTRA_CA_CERTS;

// biome-ignore lint/suspicious/noExplicitAny: each caller knows the fields of its own command
export type Summary = Record<string, any>;

/** Undefined if it needs an adapter and there is none. */
export function runCommand(words: string[], command = COMMAND): { summary: Summary; wholeMs: number } | undefined {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, [command as string, ...words, '--json'], {
    encoding: 'utf8',
    // A second run would otherwise find its cloud already imported.
    env: { ...process.env, MESHWRIGHT_CACHE_MB: '0' },
  });
  const wholeMs = performance.now() - start;
  if (status === 0) return { summary: JSON.parse(stdout), wholeMs };
  if (stderr.includes('no WebGPU adapter')) return undefined;
  throw new Error(`${words.join(' ')}: ${stderr}`);
}

export function summaryOf(words: string[]): Summary {
  return runCommand(words)?.summary as Summary;
}

export function machineLine(): string {
  const adapter = summaryOf(['doctor']).adapters[0]?.name ?? 'none';
  return `Machine: ${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}. Adapter: ${adapter}.`;
}
