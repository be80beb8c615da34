// Files at the sizes that the editor must stay responsive with, written without the code that will read them.

import { appendFileSync, writeFileSync } from 'node:fs';
import { seededRandom } from '../../compute/core/random.ts';
import { lasOf } from '../support/las-file.ts';

const heightAt = (x: number, y: number): number => 12 * Math.sin(x / 70) * Math.cos(y / 90) + Math.sin(x / 3 + y / 5);

/** A binary PLY of hills, with `2 * cuts * cuts` triangles. */
export function writeHills(path: string, cuts: number): void {
  const side = cuts + 1;
  const head = [
    'ply',
    'format binary_little_endian 1.0',
    `element vertex ${side * side}`,
    ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
    `element face ${2 * cuts * cuts}`,
    'property list uchar int vertex_indices',
    'end_header',
    '',
  ];
  writeFileSync(path, head.join('\n'));
  const points = new Float32Array(3 * side * side);
  for (let at = 0; at < side * side; at++)
    points.set([at % side, heightAt(at % side, at / side), Math.floor(at / side)], 3 * at);
  appendFileSync(path, new Uint8Array(points.buffer));
  const faces = Buffer.alloc(26 * cuts * cuts, 3);
  for (let square = 0; square < cuts * cuts; square++) {
    const a = square + Math.floor(square / cuts);
    for (const [k, corner] of [a, a + side, a + 1, a + 1, a + side, a + side + 1].entries())
      faces.writeInt32LE(corner, 26 * square + 4 * k + (k < 3 ? 1 : 2));
  }
  appendFileSync(path, faces);
}

/** A LAS 1.2 of the same hills at survey coordinates, with `side * side` points ten centimetres apart. */
export function writeHillPoints(path: string, side: number): void {
  const [headBytes, stride] = [227, 20];
  const head = Buffer.alloc(headBytes);
  head.write('LASF');
  head.set([1, 2], 24);
  head.writeUInt16LE(headBytes, 94);
  head.writeUInt32LE(headBytes, 96);
  head.writeUInt16LE(stride, 105);
  head.writeUInt32LE(side * side, 107);
  for (const [index, value] of [0.001, 0.001, 0.001, 500_000, 4_500_000, 100].entries())
    head.writeDoubleLE(value, 131 + 8 * index);
  writeFileSync(path, head);
  const row = new Int32Array((side * stride) / 4);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      row[5 * x] = 100 * x;
      row[5 * x + 1] = 100 * y;
      row[5 * x + 2] = 1000 * heightAt(x / 10, y / 10);
    }
    appendFileSync(path, new Uint8Array(row.buffer));
  }
}

/** A CT scan's slices, as int16: a noisy trunk in air, with a spine, and a ring of rib in every fourth group of slices. */
export function torsoSlices(side: number): (z: number) => Uint8Array {
  const random = seededRandom(1);
  const pictures = [false, true].map((hasRib) =>
    Int16Array.from({ length: side * side + 7 }, (_, at) => {
      const [x, y] = [(at % side) / side - 0.5, at / side / side - 0.5];
      const reach = Math.hypot(x, 1.4 * y);
      const isBone = Math.hypot(x, y - 0.18) < 0.05 || (hasRib && Math.abs(reach - 0.38) < 0.012);
      return (isBone ? 900 : reach < 0.45 ? 40 : -1000) + 40 * (random() - 0.5);
    }),
  );
  return (z) => new Uint8Array(pictures[Number(z % 40 < 10)].buffer, 2 * (z % 7), 2 * side * side);
}

/** The same as raw NRRD. */
export function writeTorso(path: string, side: number, slices: number): void {
  const head = [
    'NRRD0004\ntype: short\ndimension: 3\nspace: left-posterior-superior\nendian: little\nencoding: raw',
    `sizes: ${side} ${side} ${slices}\nspace directions: (0.7,0,0) (0,0.7,0) (0,0,0.8)`,
  ];
  writeFileSync(path, `${head.join('\n')}\n\n`);
  const sliceAt = torsoSlices(side);
  for (let z = 0; z < slices; z++) appendFileSync(path, sliceAt(z));
}

/**
 * A LAS of hills with a house on every 50 m, flown in strips, with 2 cm of noise. Roofs have class 6 and the earth 2.
 * `density` is in points to a square metre, and the fraction `strays` lie up to 20 m off, with class 7.
 */
export function writeSurveyLas(path: string, count: number, density: number, strays = 0): void {
  const [side, random, batch] = [Math.sqrt(count / density), seededRandom(1), 100_000];
  const head = lasOf({ format: 0, count: 0, fill: () => undefined, scale: [0.001, 0.001, 0.001] });
  head.writeUInt32LE(count, 107);
  writeFileSync(path, head);
  const words = new Int32Array(5 * batch);
  for (let first = 0; first < count; first += batch) {
    for (let at = 0; at < words.length; at += 5) {
      const [x, y] = [side * random(), (side * (first + batch * random())) / count];
      const kind = strays > 0 && random() < strays ? 7 : x % 50 > 35 && y % 50 > 40 ? 6 : 2;
      const rise = kind === 7 ? 30 * random() - 10 : kind === 6 ? 6 : 0;
      words[at] = 1000 * x;
      words[at + 1] = 1000 * y;
      words[at + 2] = 1000 * (12 * Math.sin(x / 70) * Math.cos(y / 90) + rise + 0.05 * (random() - random()));
      words[at + 3] = (kind << 24) | (9 << 16);
    }
    appendFileSync(path, new Uint8Array(words.buffer));
  }
}
