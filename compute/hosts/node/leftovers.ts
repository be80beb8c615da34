// Temporary files and folders are named after their process, so that another can remove them once it is dead.
import { readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** Machines can share a folder, and a process id means something only on its own. */
const MACHINE = hostname().replace(/\W/g, '');

export function ownedPrefix(start: string): string {
  return `${start}${MACHINE}-${process.pid}-`;
}

/** Removes what dead processes left in `folder` under `ownedPrefix(start)` and then `ending`. It never fails. */
export function removeLeftovers(folder: string, start: string, ending: RegExp): void {
  const prefix = `${start}${MACHINE}-`;
  succeeds(() => {
    for (const name of readdirSync(folder).filter((one) => one.startsWith(prefix))) {
      const [, owner, rest] = /^(\d+)-(.*)$/.exec(name.slice(prefix.length)) ?? [];
      if (owner && ending.test(rest) && !isRunning(Number(owner)))
        succeeds(() => rmSync(join(folder, name), { recursive: true, force: true }));
    }
  });
}

/** For tidying up, whose own failure must not fail a job or hide why it failed. */
export function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
