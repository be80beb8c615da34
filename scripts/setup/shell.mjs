import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const isRoot = process.getuid?.() === 0;

/** A step that cannot go on, with a message that says what to do. */
export class SetupError extends Error {}

/** @param {string} text */
export function announce(text) {
  console.error(`[set-up] ${text}`);
}

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/**
 * Runs a program in view, and returns its exit status.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  return spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options }).status ?? 1;
}

/**
 * Runs a program out of view, and returns what it printed. If it fails, its last words are in the error.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function capture(program, args, options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: ROOT,
    maxBuffer: 2 ** 28,
    ...options,
    encoding: 'utf8',
  });
  if (status === 0) return stdout;
  throw new SetupError(
    `"${program} ${args.join(' ')}" failed: ${error?.message ?? stderr.trim().split('\n').slice(-5).join('\n')}`,
  );
}

/**
 * Runs a script's body and exits with its status. A set-up failure is printed without a stack trace.
 * @param {() => number | Promise<number>} body
 */
export async function main(body) {
  try {
    process.exitCode = await body();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    announce(error.message);
    process.exitCode = 1;
  }
}
