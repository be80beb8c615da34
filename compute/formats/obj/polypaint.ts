/** ZBrush's vertex colours: `#MRGB` comments, with a mask, red, green and blue in eight hex digits for each vertex. */
export class Polypaint {
  private readonly lines: { digits: string; vertexCount: number }[] = [];
  private isDamaged = false;

  get isPresent(): boolean {
    return this.isDamaged || this.lines.length > 0;
  }

  /** `vertexCount` is how many vertices came before the comment. */
  addComment(text: string, vertexCount: number): void {
    const digits = /^#MRGB\s+(.*)/.exec(text)?.[1].replace(/\s+/g, '');
    if (digits === undefined) return;
    if (digits.length % 8 === 0 && /^[\da-f]*$/i.test(digits)) this.lines.push({ digits, vertexCount });
    else this.isDamaged = true;
  }

  /**
   * Red, green and blue from 0 to 1, and NaN for the vertices of unpainted parts. `partStarts` has the first vertex of
   * each part. Undefined unless the colours fit all the vertices, or each block of them the part that it follows.
   */
  colors(vertexCount: number, partStarts: Set<number>): Float32Array | undefined {
    const blocks = new Map<number, number>();
    for (const line of this.lines)
      blocks.set(line.vertexCount, (blocks.get(line.vertexCount) ?? 0) + line.digits.length / 8);
    const isWhole = [...blocks.values()].reduce((sum, count) => sum + count, 0) === vertexCount;
    if (this.isDamaged || !(isWhole || [...blocks].every(([end, count]) => partStarts.has(end - count))))
      return undefined;
    const colors = new Float32Array(3 * vertexCount).fill(Number.NaN);
    let [vertex, blockEnd] = [0, -1];
    for (const { digits, vertexCount: end } of this.lines) {
      if (!isWhole && end !== blockEnd) [vertex, blockEnd] = [end - (blocks.get(end) as number), end];
      for (let at = 0; at < digits.length; at += 8, vertex++) {
        const rgb = Number.parseInt(digits.slice(at + 2, at + 8), 16);
        for (let c = 0; c < 3; c++) colors[3 * vertex + c] = ((rgb >> (16 - 8 * c)) & 255) / 255;
      }
    }
    return colors;
  }
}
