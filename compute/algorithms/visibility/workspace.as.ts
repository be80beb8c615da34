// The addresses of one thread's arrays; `Workspace` in thread-sweep.loop.ts.

export let cells: usize = 0;
export let projection: usize = 0;
export let lens: usize = 0;
export let positions: usize = 0;
export let column: usize = 0;
export let elements: usize = 0;
export let mask: usize = 0;
export let scratch: usize = 0;
/** For what drawing a view learns that testing it needs. */
export let kept: usize = 0;
export let keptEnd: usize = 0;

/** `addresses` holds them, in the order above. */
export function settle(addresses: usize): void {
  cells = load<u32>(addresses);
  projection = load<u32>(addresses, 4);
  lens = load<u32>(addresses, 8);
  positions = load<u32>(addresses, 12);
  column = load<u32>(addresses, 16);
  elements = load<u32>(addresses, 20);
  mask = load<u32>(addresses, 24);
  scratch = load<u32>(addresses, 28);
  kept = load<u32>(addresses, 32);
  keptEnd = load<u32>(addresses, 36);
}

/** JavaScript would fill shared memory one element at a time. */
export function clear(at: usize, bytes: usize): void {
  memory.fill(at, 0, bytes);
}
