import { fileNameOf } from '../io/paths.ts';

/** "slice_0000.png", "slice-01.png" or "0000.png" */
const FIRST_OF_A_SERIES = /^(|.*[_-])(0+[01])(\.png)$/i;
/** Of the greatest number that a slice can have. */
const MOST_DIGITS = 4;

/** The file names of a stack of slices, from the path that the user gave. */
export class StackNames {
  /** Whether that path is the first slice's. */
  readonly startsAtPath: boolean;
  private readonly prefix: string;
  private readonly suffix: string;
  private readonly first: number;
  private readonly givenDigits: number;
  private readonly digits: number;

  constructor(
    path: string,
    private readonly count: number,
  ) {
    const name = fileNameOf(path);
    const series = FIRST_OF_A_SERIES.exec(name);
    const [, prefix, first, suffix] = series ?? ['', `${name.slice(0, -4)}_`, '0000', name.slice(-4)];
    this.startsAtPath = series !== null;
    [this.prefix, this.suffix, this.first, this.givenDigits] = [prefix, suffix, Number(first), first.length];
    this.digits = Math.max(first.length, String(this.first + count - 1).length);
  }

  of(slice: number): string {
    return this.numbered(this.first + slice, this.digits);
  }

  /**
   * What an earlier stack of this name has left that this one does not replace. Only an unbroken run of numbers is
   * taken for a stack, so "part_2024.png" is safe.
   */
  staleAmong(present: ReadonlySet<string>): string[] {
    const { first, digits } = this;
    const runFrom = (start: number, width: number): string[] => {
      const run: string[] = [];
      while (present.has(this.numbered(start + run.length, width))) run.push(this.numbered(start + run.length, width));
      return run;
    };
    const beyond = runFrom(first + this.count, digits);
    const stale = beyond.length > 1 || present.has(this.of(this.count - 1)) ? beyond : [];
    if (first === 1 && present.has(this.numbered(1, digits))) stale.push(...runFrom(0, digits).slice(0, 1));
    // A stack of another length may have had more digits or fewer. One with a first slice of its own is another stack.
    for (let width = this.givenDigits; width <= MOST_DIGITS; width++) {
      if (width !== digits && (width === this.givenDigits || !present.has(this.numbered(first, width))))
        stale.push(...runFrom(first + 1, width));
    }
    return stale;
  }

  private numbered(number: number, digits: number): string {
    return `${this.prefix}${String(number).padStart(digits, '0')}${this.suffix}`;
  }
}
