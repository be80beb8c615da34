import { expect, test } from 'vitest';
import { ResidentPoints, roomOf } from '../../compute/algorithms/visibility/resident-points.ts';
import { seededRandom } from '../../compute/core/random.ts';

const LOAD_POINTS = 150_000;

function ringOf(seed, keptPoints) {
  const random = seededRandom(seed);
  const chunks = Array.from({ length: 60 }, () => ({ count: 1 + Math.floor(65_535 * random() ** 2) }));
  const reads = [];
  const read = async (_blob, chunk, into) => {
    reads.push(chunk);
    into.fill(chunk + 1);
  };
  const session = { buffer: (_, bytes) => new Uint8Array(bytes), upload: (buffer, from, at) => buffer.set(from, at) };
  const columns = [{ name: 'mark', pointBytes: 2, storedAt: (offset) => ({ blob: 'marks', offset }) }];
  const ring = new ResidentPoints(session, { read }, chunks, columns, keptPoints, LOAD_POINTS);
  return { random, chunks, reads, ring };
}

test.each([0, 100_000, 400_000, 1e8])('every chunk of a load is whole, with %i points kept', async (keptPoints) => {
  const { random, chunks, ring } = ringOf(keptPoints, keptPoints);
  const marks = ring.buffers.get('mark');
  for (let load = 0; load < 150; load++) {
    const places = new Map();
    for (let size = 0; ; ) {
      const index = Math.floor(chunks.length * random() ** 2);
      size += roomOf(chunks[index]);
      if (size > LOAD_POINTS) break;
      if (!places.has(index)) places.set(index, ring.place(index));
    }
    await ring.fill();
    for (const [index, first] of places) {
      expect(first % 2).toBe(0);
      const wanted = Buffer.alloc(2 * chunks[index].count, index + 1);
      expect(wanted.equals(marks.subarray(2 * first, 2 * first + wanted.length))).toBe(true);
    }
  }
});

test('a second sweep over what is kept reads nothing', async () => {
  const { chunks, reads, ring } = ringOf(1, 500_000);
  const swept = [0, 1, 2, 3, 4, 5, 6];
  expect(chunks.reduce((sum, { count }) => sum + count, 0)).toBeGreaterThan(1e6);
  for (const index of [...swept, ...swept]) {
    ring.place(index);
    await ring.fill();
  }
  expect(reads).toEqual(swept);
});
