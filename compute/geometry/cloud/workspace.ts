// The memory in which clouds are indexed and exported. A fresh page costs more than the work that is done in it, and a
// heap is freed only when every thread has collected it, so one heap serves all of a job's clouds.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { createHeap, type Heap, heapArray } from '../../parallel/simd.ts';
import { workersFor } from '../../parallel/tasks.ts';
import { type RecordKernels, startKernels } from './kernels.ts';

/** Enough for the widest records. Pages that are never touched take no memory. */
const ROOM_BYTES = 160 * MEGABYTE;
const USUAL_ROOM_BYTES = 64e6;
/** Of the job's budget. The rooms have the rest. */
const HELD_SHARE = 0.5;
/** Of the hold: enough for the odd piece of a file that is otherwise in spatial order. */
const LEAST_HELD = 1 / 8;
const MOST_HELD_BYTES = 1536 * MEGABYTE;
const LINE_BYTES = 64;

/** What a loop's threads are given of a workspace. */
export interface SharedRooms {
  heap: Heap;
  /** The address of each thread's room. */
  rooms: number[];
  /** How many of them are taken. */
  taken: Int32Array;
}

/** Where records wait between two passes, as long as there is space. */
export interface RecordHold {
  at: number;
  bytes: number;
  used: Int32Array;
}

export class CloudWorkspace {
  private static left: WeakRef<CloudWorkspace> | undefined;
  private static readonly kept = new WeakMap<object, CloudWorkspace>();

  private readonly heap = createHeap();
  private readonly rooms: number[] = [];
  readonly hold: RecordHold;

  private constructor(bytes: number) {
    this.hold = { at: heapArray(this.heap, Uint8Array, bytes).byteOffset, bytes, used: sharedArray(Int32Array, 1) };
  }

  static take(job: Job): CloudWorkspace {
    const bytes = Math.floor(Math.min(MOST_HELD_BYTES, HELD_SHARE * job.memoryBudget));
    const left = CloudWorkspace.left?.deref();
    const workspace = left?.hold.bytes === bytes ? left : new CloudWorkspace(bytes);
    CloudWorkspace.left = undefined;
    CloudWorkspace.kept.set(job.pool ?? job, workspace);
    workspace.hold.used[0] = 0;
    return workspace;
  }

  /** Only after success: the threads of work that failed may still be writing. */
  leave(): void {
    CloudWorkspace.left = new WeakRef(this);
  }

  /** If records will not all fit, few are held: most would take the memory, and save little. */
  expect(bytes: number): void {
    if (bytes > this.hold.bytes) this.hold.used[0] = this.hold.bytes * (1 - LEAST_HELD);
  }

  /** For one loop of so many threads. */
  site(threads: number): SharedRooms {
    const { heap, rooms } = this;
    while (rooms.length < threads) rooms.push(heapArray(heap, Uint8Array, ROOM_BYTES).byteOffset);
    return { heap, rooms: rooms.slice(0, threads), taken: sharedArray(Int32Array, 1) };
  }
}

/** As many threads as the job has, and its budget has rooms for. */
export function threadsFor(job: Job): number {
  return Math.max(1, Math.min(job.pool?.size ?? 1, workersFor(job, USUAL_ROOM_BYTES / (1 - HELD_SHARE))));
}

/**
 * One thread's part of a workspace, which holds whatever its last user left. A loop writes nothing there until it is
 * given a range, since a thread may come after the loop has ended.
 */
export class Room {
  private constructor(
    readonly kernels: RecordKernels,
    readonly heap: Heap,
    private next: number,
    private readonly end: number,
  ) {}

  static async enter(site: SharedRooms): Promise<Room> {
    const at = site.rooms[Atomics.add(site.taken, 0, 1)];
    // Growing by nothing brings this thread's view of the size up to date.
    if (site.heap.buffer.byteLength < Math.max(...site.rooms) + ROOM_BYTES) site.heap.grow(0);
    return new Room(await startKernels(site.heap), site.heap, at, at + ROOM_BYTES);
  }

  /** A room in a heap of its own, for a few arrays of so many bytes in all. */
  static async apart(bytes: number): Promise<Room> {
    const heap = createHeap();
    const { byteOffset, length } = heapArray(heap, Uint8Array, bytes + 32 * LINE_BYTES);
    return new Room(await startKernels(heap), heap, byteOffset, byteOffset + length);
  }

  /** The address of so many bytes, and a line that kernels may overrun. */
  take(bytes: number): number {
    const at = this.next;
    this.next += LINE_BYTES * (Math.ceil(bytes / LINE_BYTES) + 1);
    if (this.next > this.end) throw new InputError("the points' records are too wide");
    return at;
  }

  /** What is not yet taken, for arrays that the next such room may write over. */
  rest(): Room {
    return new Room(this.kernels, this.heap, this.next, this.end);
  }

  words(length: number): Uint32Array {
    return new Uint32Array(this.heap.buffer, this.take(4 * length), length);
  }

  doubles(length: number): Float64Array {
    return new Float64Array(this.heap.buffer, this.take(8 * length), length);
  }

  bytesAt(at: number, length: number): Uint8Array {
    return new Uint8Array(this.heap.buffer, at, length);
  }
}

/** The address of so many bytes of a hold, if it has them. */
export function takeHeld({ at, bytes: size, used }: RecordHold, bytes: number): number | undefined {
  if (Atomics.load(used, 0) + bytes > size) return undefined;
  const start = Atomics.add(used, 0, bytes);
  return start + bytes <= size ? at + start : undefined;
}
