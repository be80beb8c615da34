import { ARC_WORDS, type ArcList, CHANGE, FROM, MIDDLE, middleOfSector, SLOPE, TO, TURN } from './arcs.ts';

/**
 * Turns a meridian once round the line of sight, keeping the arcs that it meets in order of height, and finds the
 * stretches of them that have nothing on one side. Two arcs are compared only through their rounded lines, so arcs
 * that nearly or exactly coincide are put in one consistent order.
 */
export class Sweep {
  private order = new Int32Array(0);
  private starts = new Int32Array(0);
  private active = new Int32Array(0);
  /** 1 where cover begins at an arc, -1 where it ends, and otherwise 0; and the longitude since which that holds. */
  private roles = new Int8Array(0);
  private since = new Float64Array(0);

  /** Fills `outline`, with each stretch's role as its change. */
  trace(arcs: ArcList, coverBehind: number, outline: ArcList): void {
    this.sortByStart(arcs);
    const { order, active, roles } = this;
    const { values, count } = arcs;
    outline.count = 0;
    let size = 0;
    for (let waiting = 0, longitude = 0; waiting < count || size > 0; ) {
      let kept = 0;
      for (let place = 0; place < size; place++) {
        const arc = active[place];
        if (values[ARC_WORDS * arc + TO] > longitude) active[kept++] = arc;
        else this.changeRole(arcs, arc, 0, longitude, outline);
      }
      for (size = kept; waiting < count && values[ARC_WORDS * order[waiting] + FROM] <= longitude; waiting++) {
        const arc = order[waiting];
        const height = arcs.heightAt(arc, longitude);
        let place = size++;
        for (; place > 0 && arcs.heightAt(active[place - 1], longitude) > height; place--)
          active[place] = active[place - 1];
        active[place] = arc;
        roles[arc] = 0;
      }
      let next = this.settle(values, size, longitude);
      if (waiting < count) next = Math.min(next, values[ARC_WORDS * order[waiting] + FROM]);
      for (let place = 0, cover = coverBehind; place < size; place++) {
        const arc = active[place];
        const beyond = cover + values[ARC_WORDS * arc + CHANGE];
        const role = (beyond > 0 ? 1 : 0) - (cover > 0 ? 1 : 0);
        if (role !== roles[arc]) this.changeRole(arcs, arc, role, longitude, outline);
        if (values[ARC_WORDS * arc + TO] < next) next = values[ARC_WORDS * arc + TO];
        cover = beyond;
      }
      longitude = next;
    }
  }

  /** Orders the active arcs as they lie just past `longitude`, and returns where two of them next cross. */
  private settle(values: Float64Array, size: number, longitude: number): number {
    const { active } = this;
    const middle = middleOfSector(longitude);
    for (;;) {
      let next = TURN;
      let isSettled = true;
      for (let place = 1; place < size; place++) {
        const lower = active[place - 1];
        const upper = active[place];
        const gap = values[ARC_WORDS * upper + MIDDLE] - values[ARC_WORDS * lower + MIDDLE];
        const widening = values[ARC_WORDS * upper + SLOPE] - values[ARC_WORDS * lower + SLOPE];
        const crossing = middle - gap / widening;
        if (crossing > longitude && crossing < next) next = crossing;
        if (widening === 0 ? gap >= 0 : crossing > longitude === widening < 0) continue;
        active[place - 1] = upper;
        active[place] = lower;
        isSettled = false;
      }
      if (isSettled) return next;
    }
  }

  private changeRole({ values }: ArcList, arc: number, role: number, longitude: number, outline: ArcList): void {
    const at = ARC_WORDS * arc;
    if (this.roles[arc] !== 0)
      outline.push(this.since[arc], longitude, values[at + MIDDLE], values[at + SLOPE], this.roles[arc]);
    this.roles[arc] = role;
    this.since[arc] = longitude;
  }

  /** Deals the arcs into as many buckets, and then mends the order within each. */
  private sortByStart({ values, count }: ArcList): void {
    if (this.order.length <= count) {
      const room = 2 * count + 2;
      [this.order, this.starts, this.active] = [new Int32Array(room), new Int32Array(room), new Int32Array(room)];
      [this.roles, this.since] = [new Int8Array(room), new Float64Array(room)];
    }
    const { order, starts } = this;
    const perLongitude = (count - 1) / TURN;
    starts.fill(0, 0, count + 1);
    for (let arc = 0; arc < count; arc++) starts[1 + ((values[ARC_WORDS * arc + FROM] * perLongitude) | 0)]++;
    for (let bucket = 1; bucket < count; bucket++) starts[bucket] += starts[bucket - 1];
    for (let arc = 0; arc < count; arc++) order[starts[(values[ARC_WORDS * arc + FROM] * perLongitude) | 0]++] = arc;
    for (let sorted = 1; sorted < count; sorted++) {
      const arc = order[sorted];
      let place = sorted;
      for (; place > 0 && values[ARC_WORDS * order[place - 1] + FROM] > values[ARC_WORDS * arc + FROM]; place--)
        order[place] = order[place - 1];
      order[place] = arc;
    }
  }
}
