import { ARC_WORDS, type ArcList, CHANGE, FROM, MIDDLE, middleOfSector, SLOPE, TO, TURN } from './arcs.ts';

/**
 * Turns a meridian once round the line of sight, keeping the arcs that it meets in order of height, and finds the
 * stretches of them that have nothing on one side. Two arcs are compared only through their rounded lines, so arcs
 * that nearly or exactly coincide are put in one consistent order.
 */
export class Sweep {
  private order = new Int32Array(0);
  private starts = new Int32Array(0);
  /** The arcs that the meridian meets, from the lowest, and where each next ends or crosses the one above. */
  private active = new Int32Array(0);
  private due = new Float64Array(0);
  private size = 0;
  /** The places in `active` that changed since the roles were last found. */
  private firstChanged = 0;
  private lastChanged = 0;
  /** The cover count just above each arc. */
  private covers = new Int32Array(0);
  /** 1 where cover begins at an arc, -1 where it ends, and otherwise 0; and the longitude since which that holds. */
  private roles = new Int8Array(0);
  private since = new Float64Array(0);

  /** Adds to `outline`, with each stretch's role as its change. */
  trace(arcs: ArcList, coverBehind: number, outline: ArcList): void {
    this.sortByStart(arcs);
    const { order, active, due } = this;
    const { values, count } = arcs;
    this.roles.fill(0, 0, count);
    for (let waiting = 0, longitude = 0; waiting < count || this.size > 0; ) {
      let place = 0;
      let soonest = 2 * TURN;
      for (let other = 0, { size } = this; other < size; other++) {
        if (due[other] >= soonest) continue;
        soonest = due[other];
        place = other;
      }
      const start = waiting < count ? values[ARC_WORDS * order[waiting] + FROM] : 2 * TURN;
      if (soonest > longitude && start > longitude) this.findRoles(arcs, coverBehind, longitude, outline);
      longitude = Math.min(soonest, start);
      if (start < soonest) place = this.insert(arcs, order[waiting++], longitude);
      else if (values[ARC_WORDS * active[place] + TO] === longitude) {
        this.changeRole(arcs, active[place], 0, longitude, outline);
        // An arc that starts where another ends mostly continues it. If not, it is moved to its place below.
        if (start === longitude) active[place] = order[waiting++];
        else this.shift(place + 1, -1);
      }
      this.settle(values, place, longitude);
    }
  }

  private insert(arcs: ArcList, arc: number, longitude: number): number {
    const height = arcs.heightAt(arc, longitude);
    let place = 0;
    for (let end = this.size; place < end; ) {
      const middle = (place + end) >> 1;
      if (arcs.heightAt(this.active[middle], longitude) < height) place = middle + 1;
      else end = middle;
    }
    this.shift(place, 1);
    this.active[place] = arc;
    this.lastChanged++;
    return place;
  }

  private shift(first: number, by: number): void {
    const { active, due, size } = this;
    // So few are moved that a loop is quicker than a call of `copyWithin`.
    for (let left = size - first, from = by > 0 ? size - 1 : first; left > 0; left--, from -= by) {
      active[from + by] = active[from];
      due[from + by] = due[from];
    }
    this.size += by;
  }

  /** Orders the arcs round a place as they lie just past `longitude`, and finds when each of them is next due. */
  private settle(values: Float64Array, changed: number, longitude: number): void {
    const { active, due, size } = this;
    const middle = middleOfSector(longitude);
    let last = changed;
    for (let place = Math.max(0, changed - 1); place <= last && place < size; ) {
      const lower = ARC_WORDS * active[place];
      const upper = ARC_WORDS * active[Math.min(place + 1, size - 1)];
      const gap = values[upper + MIDDLE] - values[lower + MIDDLE];
      const widening = values[upper + SLOPE] - values[lower + SLOPE];
      const crossing = widening === 0 ? -1 : middle - gap / widening;
      if (place < this.firstChanged) this.firstChanged = place;
      if (widening === 0 ? gap >= 0 : crossing > longitude === widening < 0) {
        due[place++] = crossing > longitude && crossing < values[lower + TO] ? crossing : values[lower + TO];
        continue;
      }
      const rising = active[place];
      active[place] = active[place + 1];
      active[place + 1] = rising;
      last = Math.max(last, place + 1);
      place = Math.max(0, place - 1);
    }
    if (last > this.lastChanged) this.lastChanged = last;
  }

  private findRoles(arcs: ArcList, coverBehind: number, longitude: number, outline: ArcList): void {
    const { active, covers, roles, size, firstChanged, lastChanged } = this;
    let cover = firstChanged > 0 && firstChanged < size ? covers[active[firstChanged - 1]] : coverBehind;
    for (let place = firstChanged; place < size; place++) {
      const arc = active[place];
      const beyond = cover + arcs.values[ARC_WORDS * arc + CHANGE];
      if (place > lastChanged && beyond === covers[arc]) break;
      const role = (beyond > 0 ? 1 : 0) - (cover > 0 ? 1 : 0);
      if (role !== roles[arc]) this.changeRole(arcs, arc, role, longitude, outline);
      covers[arc] = beyond;
      cover = beyond;
    }
    this.firstChanged = size;
    this.lastChanged = 0;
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
      [this.covers, this.due] = [new Int32Array(room), new Float64Array(room)];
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
