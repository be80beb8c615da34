import { rmSync } from 'node:fs';
import { CancelledError } from '../../../core/errors.ts';
import { removeAbandonedFolders } from '../folders.ts';

/*
 * Dawn and Vulkan drivers print straight to standard error, and Node cannot redirect its own. So a
 * command that may use them runs again in a child whose standard error is hidden, and which sends
 * what it means to say as messages. The parent also outlives a driver crash, to report it and tidy up.
 */

const CHILD_MARK = 'MESHWRIGHT_SUPERVISED';
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;

type Message = { say: string } | { temporary: string };

export const isSupervised = CHILD_MARK in process.env && process.send !== undefined;
export const showsLiveProgress = isSupervised ? process.env[CHILD_MARK] === 'terminal' : process.stderr.isTTY;

function send(message: Message): Promise<void> {
  return new Promise((resolve) => (process.connected ? process.send?.(message, () => resolve()) : resolve()));
}

/** Writes to the user's standard error. */
export function say(text: string): Promise<void> {
  return isSupervised ? send({ say: text }) : new Promise((resolve) => process.stderr.write(text, () => resolve()));
}

/** Call it before the file is made, since the process may die at any moment after. */
export function noteTemporary(path: string): void {
  if (isSupervised) void send({ temporary: path });
}

let stop: AbortController | undefined;

/** Ctrl-C and its like, from the first call until the process ends. */
export function stopSignal(): AbortSignal {
  if (!stop)
    for (const event of [...STOP_SIGNALS, 'disconnect', ...(isSupervised ? ['message'] : [])])
      process.on(event, () => stop?.abort());
  stop ??= new AbortController();
  return stop.signal;
}

/** Runs this command line again in a child, and returns its exit status. */
export async function supervise(): Promise<number> {
  const { fork } = await import('node:child_process');
  const stopped = stopSignal();
  // The stop may have come while this process read the input.
  if (stopped.aborted) throw new CancelledError();
  const child = fork(process.argv[1], process.argv.slice(2), {
    env: { ...process.env, [CHILD_MARK]: showsLiveProgress ? 'terminal' : 'plain' },
    stdio: ['ignore', 'inherit', process.env.MESHWRIGHT_DEBUG ? 'inherit' : 'ignore', 'ipc'],
  });
  const temporaries: string[] = [];
  child.on('message', (message: Message) =>
    'say' in message ? void say(message.say) : temporaries.push(message.temporary),
  );
  // On Windows a signal that is passed on kills outright, so the child is asked to stop by a message.
  stopped.addEventListener('abort', () => child.send('stop', () => undefined));
  const [status, signal] = await new Promise<[number | null, string | null]>((resolve, reject) => {
    child.on('error', reject).on('close', (...outcome) => resolve(outcome));
  });
  for (const path of temporaries) rmSync(path, { force: true });
  if (status !== null && status <= 2) return status;
  removeAbandonedFolders();
  throw new Error(`the job died (${signal ?? `status ${status}`}); try a lower --memory, or --backend cpu`);
}
