/** A list that keeps its room when it is emptied, since nothing here is ever collected. */
export class List<Item> {
  count: i32 = 0;
  items: StaticArray<Item> = new StaticArray<Item>(16);
  /** How many of `items` were made by `take`. */
  private made: i32 = 0;

  at(index: i32): Item {
    return this.items[index];
  }

  add(item: Item): void {
    if (this.count === this.items.length) this.grow();
    this.items[this.count++] = item;
  }

  /** For a list that makes its own items: the next one, as its last user left it. */
  take(): Item {
    if (this.count < this.made) return this.items[this.count++];
    this.made++;
    this.add(instantiate<Item>());
    return this.items[this.count - 1];
  }

  private grow(): void {
    const items = new StaticArray<Item>(2 * this.count);
    for (let index = 0; index < this.count; index++) items[index] = this.items[index];
    this.items = items;
  }
}
