/** An array that is used again for each batch. Fresh memory costs a page fault every 4 KB, and waits to be collected. */
export class Reusable<
  Values extends Uint8Array | Uint16Array | Uint32Array | Int32Array | Float32Array | Float64Array,
> {
  private values: Values;

  constructor(private readonly arrayType: new (length: number) => Values) {
    this.values = new arrayType(0);
  }

  /** Holds whatever its last user left, and spoils what that user was given. */
  take(length: number): Values {
    if (length > this.values.length) this.values = new this.arrayType(Math.ceil(1.25 * length));
    return this.values.subarray(0, length) as Values;
  }
}

/** Scratch space that one task leaves for the thread's next, and that is collected once the work is over. */
export class Spare<Rooms extends object> {
  private left: WeakRef<Rooms> | undefined;

  constructor(private readonly make: () => Rooms) {}

  async use<Result>(work: (rooms: Rooms) => Promise<Result>): Promise<Result> {
    const rooms = this.left?.deref() ?? this.make();
    this.left = undefined;
    const result = await work(rooms);
    this.left = new WeakRef(rooms);
    return result;
  }
}
