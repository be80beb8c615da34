/** A file or data set that cannot be used. The message is one line for the user. */
export class InputError extends Error {
  override name = 'InputError';
}

/** Work that would fit if the job's memory budget were larger. */
export class BudgetError extends InputError {}

/** A request that is wrong whatever the data: an unknown option, a value out of range. */
export class UsageError extends Error {
  override name = 'UsageError';
}

export class CancelledError extends Error {
  override name = 'CancelledError';

  constructor() {
    super('cancelled');
  }
}

/** Tests by name, because an error loses its class when it crosses between processes. */
export function isCancelled(error: unknown): boolean {
  return error instanceof Error && error.name === 'CancelledError';
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'part of the path is not a folder',
  EISDIR: 'is a folder, not a file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EIO: 'the disk could not be read or written',
  ENODEV: 'the drive is not connected',
  ENXIO: 'the drive is not connected',
  ESTALE: 'the network drive is not connected',
  EFBIG: 'the file is too large for this disk (FAT32 holds 4 GB)',
  ENAMETOOLONG: 'the name is too long',
};

/** One printable line for any thrown value. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return printable(String(error));
  const code = 'code' in error ? String(error.code) : '';
  return printable(SYSTEM_CAUSES[code] ?? error.message);
}

/** Replaces control characters, so text from a file cannot break a line or steer a terminal. */
export function printable(text: string): string {
  return text.replace(/\s*\p{Cc}+\s*/gu, ' ').trim();
}

/** An error whose message starts with the file that it is about. */
export class FileError extends InputError {
  constructor(
    readonly path: string,
    readonly problem: string,
  ) {
    super(`${path}: ${problem}`);
  }
}

/** An error as it crosses to another thread or process, where it would lose its class. */
export interface Failure {
  message: string;
  /** Of a `FileError`. */
  file?: [path: string, problem: string];
}

export function failureOf(error: unknown): Failure {
  return { message: describeError(error), ...(error instanceof FileError && { file: [error.path, error.problem] }) };
}

export function errorOf({ message, file }: Failure): InputError {
  return file ? new FileError(...file) : new InputError(message);
}

/** Runs `work`, and names `path` in any failure that does not name a file already. */
export async function aboutFile<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof FileError || error instanceof UsageError || isCancelled(error)) throw error;
    throw Object.assign(new FileError(path, describeError(error)), { cause: error });
  }
}
