import { sequence } from '../records.ts';

/** Union-find. The lowest member names each set. */
export class DisjointSets {
  private readonly parents: Uint32Array;

  constructor(count: number) {
    this.parents = sequence(count);
  }

  find(member: number): number {
    const { parents } = this;
    let at = member;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  /** Each member's set, until the next join. */
  roots(): Uint32Array {
    const { parents } = this;
    for (let member = 0; member < parents.length; member++) parents[member] = parents[parents[member]];
    return parents;
  }

  /** Whether the two were apart before. */
  join(a: number, b: number): boolean {
    if (this.parents[a] === this.parents[b]) return false;
    const first = this.find(a);
    const second = this.find(b);
    this.parents[Math.max(first, second)] = Math.min(first, second);
    return first !== second;
  }
}

/** The members of each set that has any, in order of the sets' names. No name is above the number of members. */
export function membersOf(setOf: Uint32Array): Uint32Array[] {
  const ends = new Uint32Array(setOf.length + 2);
  for (let member = 0; member < setOf.length; member++) ends[setOf[member] + 1]++;
  const order = new Uint32Array(setOf.length);
  const sets: Uint32Array[] = [];
  for (let set = 0; set <= setOf.length; set++) {
    ends[set + 1] += ends[set];
    if (ends[set + 1] > ends[set]) sets.push(order.subarray(ends[set], ends[set + 1]));
  }
  for (let member = 0; member < setOf.length; member++) order[ends[setOf[member]]++] = member;
  return sets;
}
