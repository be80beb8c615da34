/** Disjoint sets whose members each agree with their set's root or oppose it, and vote for which way the set faces. */
export class SignedSets {
  /** At a root: the sum of its set's votes, as the root faces. */
  votes: Float64Array;
  /** At a root, minus the size of its set. */
  private parents: Int32Array;
  /** 1 or -1, against the parent. */
  private signs: Int8Array;

  constructor(private count = 0) {
    this.votes = new Float64Array(count);
    this.parents = new Int32Array(count).fill(-1);
    this.signs = new Int8Array(count).fill(1);
  }

  /** Returns the number of a new member, in a set of its own. */
  add(vote: number): number {
    if (this.count === this.votes.length) {
      const { votes, parents, signs } = new SignedSets(2 * this.count + 1);
      votes.set(this.votes);
      parents.set(this.parents);
      signs.set(this.signs);
      [this.votes, this.parents, this.signs] = [votes, parents, signs];
    }
    this.votes[this.count] = vote;
    return this.count++;
  }

  /** Afterwards the member's sign is against the root. */
  rootOf(member: number): number {
    const parent = this.parents[member];
    if (parent < 0) return member;
    if (this.parents[parent] < 0) return parent;
    const root = this.rootOf(parent);
    this.signs[member] *= this.signs[parent];
    this.parents[member] = root;
    return root;
  }

  /** A positive vote is for the member as it faces now. */
  vote(member: number, vote: number): void {
    const root = this.rootOf(member);
    this.votes[root] += vote * this.signs[member];
  }

  /** The two oppose each other if `agreement` is negative. Members of one set stay as they are. */
  join(a: number, b: number, agreement: number): void {
    const { parents, signs, votes } = this;
    const rootA = this.rootOf(a);
    const rootB = this.rootOf(b);
    if (rootA === rootB) return;
    const root = parents[rootA] <= parents[rootB] ? rootA : rootB;
    const child = rootA + rootB - root;
    signs[child] = signs[a] * signs[b] * (agreement < 0 ? -1 : 1);
    votes[root] += votes[child] * signs[child];
    parents[root] += parents[child];
    parents[child] = root;
  }

  /** -1 if the vote is that the member should turn round, and otherwise 1. */
  sideOf(member: number): number {
    return this.votes[this.rootOf(member)] < 0 ? -this.signs[member] : this.signs[member];
  }
}
