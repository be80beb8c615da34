export type FactValue = number | string | boolean | null | number[] | string[];
/** Named results, as `--json` prints them. */
export type Facts = Record<string, FactValue>;
