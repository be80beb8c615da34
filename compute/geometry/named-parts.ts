/** A run of a mesh's triangles that its file holds as one object. Each run follows the one before it. */
export interface NamedPart {
  /** Empty where the file gives none. */
  name: string;
  triangleCount: number;
}

/** More objects than this are a file's way of drawing, such as a crowd of instances, and no parts. */
export const MAX_NAMED_PARTS = 10_000;

/** The `parts` of a mesh of `total` triangles: none unless there are several, and they account for every triangle. */
export function listedParts(given: readonly NamedPart[] | undefined, total: number): { parts?: NamedPart[] } {
  const parts = given?.filter(({ triangleCount }) => triangleCount > 0) ?? [];
  const isWhole = parts.reduce((sum, { triangleCount }) => sum + triangleCount, 0) === total;
  return isWhole && parts.length > 1 && parts.length <= MAX_NAMED_PARTS ? { parts } : {};
}
