/** Disjoint sets whose members each agree with their set's root or oppose it, and vote for which way the set faces. */
export class SignedSets {
  /** At a root: the sum of its set's votes, as the root faces. */
  readonly votes: number[];
  /** At a root, minus the size of its set. */
  private readonly parents: number[];
  /** 1 or -1, against the parent. */
  private readonly signs: number[];

  constructor(count = 0) {
    this.votes = new Array(count).fill(0);
    this.parents = new Array(count).fill(-1);
    this.signs = new Array(count).fill(1);
  }

  /** Returns the number of a new member, in a set of its own. */
  add(vote: number): number {
    this.votes.push(vote);
    this.signs.push(1);
    return this.parents.push(-1) - 1;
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
