import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { runCommand } from '../command.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const [COLUMNS, ROWS] = [1000, 500];
const STATIONS = [
  { position: [10, 20, 1.5], turn: 0.5 },
  { position: [14, 23, 1.25], turn: 2 },
];
const POINTS = STATIONS.length * COLUMNS * ROWS;

/** Each station sees a dome. Returns the registered x, y and z of every point. */
function writeStations(path: string): number[] {
  const registered: number[] = [];
  writeFileSync(path, '');
  for (const { position, turn } of STATIONS) {
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    const axes = [`${cos} ${sin} 0`, `${-sin} ${cos} 0`, '0 0 1'];
    const place = position.join(' ');
    const lines = [COLUMNS, ROWS, place, ...axes, ...axes.map((axis) => `${axis} 0`), `${place} 1`];
    for (let at = 0; at < COLUMNS * ROWS; at++) {
      const [azimuth, elevation] = [(2 * Math.PI * Math.floor(at / ROWS)) / COLUMNS, (1.5 * (at % ROWS)) / ROWS];
      const ray = [
        Math.cos(elevation) * Math.cos(azimuth),
        Math.cos(elevation) * Math.sin(azimuth),
        Math.sin(elevation),
      ];
      const [x, y, z] = ray.map((part) => Number((8 * part).toFixed(4)));
      lines.push(`${x} ${y} ${z} ${(at % 100) / 100} ${at % 256} 128 64`);
      registered.push(cos * x - sin * y + position[0], sin * x + cos * y + position[1], z + position[2]);
    }
    appendFileSync(path, `${lines.join('\n')}\n`);
  }
  return registered;
}

/** Undefined where PDAL is not on the path, or cannot read the file. */
function pdalMilliseconds(input: string, output: string, ...options: string[]): number | undefined {
  const start = performance.now();
  return spawnSync('pdal', ['translate', input, output, ...options]).status === 0
    ? performance.now() - start
    : undefined;
}

/** How far the points that PDAL reads from a file are from the true ones. */
function pdalError(path: string, table: string, truth: number[]): string {
  const options = ['order=X,Y,Z', 'keep_unspecified=false', 'write_header=false', 'precision=9'];
  if (!pdalMilliseconds(path, table, ...options.map((option) => `--writers.text.${option}`))) return '-';
  const values = readFileSync(table, 'utf8')
    .trim()
    .split(/[,\s]+/);
  if (values.length !== truth.length) return `${grouped(values.length / 3)} points`;
  return truth.reduce((most, value, at) => Math.max(most, Math.abs(value - Number(values[at]))), 0).toExponential(0);
}

export const suite: Suite = {
  name: 'scans',
  tasks: [],
  async report({ isQuick, folder }) {
    if (isQuick) return '';
    const files = ['stations.ptx', 'stations.e57', 'stations-pdal.e57', 'stations.txt'].map((name) =>
      join(folder, name),
    );
    const [source, ours, theirs, table] = files;
    const truth = writeStations(source);
    const { wholeMs = 0, summary } = runCommand(['convert', source, '-o', ours]) ?? {};
    const row = [
      `PTX to E57, ${STATIONS.length} scans, ${grouped(POINTS)} points`,
      seconds(wholeMs),
      `${summary?.peakMemoryMb} MB`,
      ratio(wholeMs, pdalMilliseconds(source, theirs)),
      pdalError(ours, table, truth),
    ];
    for (const path of files) rmSync(path, { force: true });
    return markdownTable(
      ['Conversion', 'Time', 'Peak memory', "Over PDAL's time", 'Greatest error as PDAL reads it, m'],
      [row],
    );
  },
};
