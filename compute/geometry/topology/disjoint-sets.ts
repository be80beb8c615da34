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
