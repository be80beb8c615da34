// npm run demo [-- FOLDER]: the main tools through the real command line, with results and previews.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { encode } from 'jpeg-js';
import { mix32 } from '../compute/core/random.ts';
import { readModel } from '../compute/formats/read-model.ts';
import { type Bounds, centreOf, diagonalOf } from '../compute/geometry/bounds.ts';
import { type Camera, type CameraData, rotationLookingAt } from '../compute/geometry/camera.ts';
import type { MeshData } from '../compute/geometry/mesh.ts';
import { add, scale } from '../compute/geometry/vector.ts';
import { nodeFiles } from '../compute/hosts/node/file-system.ts';
import { buildTown, flightOver } from '../resources/samples/survey.ts';
import { DRAGON, DRAGON_CREDIT } from './dragon.ts';
import { generateFile } from './inputs.ts';

const COMMAND = fileURLToPath(new URL('../cli/meshwright.js', import.meta.url));
const folder = resolve(process.argv[2] ?? join('out', 'demo'));

function meshwright(...args: string[]): void {
  console.log(`\n$ meshwright ${args.join(' ')}`);
  const { status } = spawnSync(process.execPath, [COMMAND, ...args], { cwd: folder, stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}

function produce(output: string, ...args: string[]): void {
  meshwright(...args, '-o', output, '--preview', output.replace(/\.\w+$/, '.png'), '--force');
}

/** A ring of cameras round an object with y up, as on a turntable. */
function turntable(bounds: Bounds, count: number): CameraData {
  const target = centreOf(bounds);
  const cameras = Array.from({ length: count }, (_, index): Camera => {
    const angle = (2 * Math.PI * index) / count;
    const centre = add(target, scale([Math.sin(angle), 0.3, Math.cos(angle)], 0.7 * diagonalOf(bounds)));
    return { name: `turn_${index + 1}.jpg`, lens: 0, centre, rotation: rotationLookingAt(centre, target, [0, 1, 0]) };
  });
  return {
    kind: 'cameras',
    cameras,
    lenses: [
      {
        width: 240,
        height: 180,
        fx: 170,
        fy: 170,
        cx: 120,
        cy: 90,
        radial: [0, 0, 0],
        rational: [0, 0, 0],
        tangential: [0, 0],
      },
    ],
  };
}

/** Each photo is one colour, so that the result shows which one every point took. */
function writeTintedPhotos({ cameras, lenses }: CameraData, photoFolder: string): void {
  mkdirSync(photoFolder, { recursive: true });
  for (const [index, { name, lens }] of cameras.entries()) {
    const { width, height } = lenses[lens];
    const data = new Uint32Array(width * height).fill(mix32(index + 1) | 0x404040);
    writeFileSync(join(photoFolder, name), encode({ width, height, data: new Uint8Array(data.buffer) }, 90).data);
  }
}

mkdirSync(folder, { recursive: true });
meshwright('doctor');

console.log(`\n== A real scan. ${DRAGON_CREDIT}`);
produce('dragon.ply', 'convert', DRAGON);
produce('dragon-voxels.binvox', 'voxelize', 'dragon.ply', '--resolution', '256');
produce('dragon-clean.ply', 'clean', 'dragon.ply');
meshwright('health', 'dragon-clean.ply');
produce('dragon-small.glb', 'decimate', 'dragon.ply', '--ratio', '0.02');
produce('dragon-error.ply', 'compare', 'dragon-small.glb', 'dragon.ply');
produce('dragon-points.ply', 'sample', 'dragon.ply', '--points', '300000', '--up', 'y');
await generateFile(join(folder, 'turntable', 'images.txt'), async (job) => {
  const { data } = await readModel(job, nodeFiles, join(folder, 'dragon.ply'));
  return turntable((data as MeshData).bounds, 12);
});
produce('dragon-views.ply', 'occlusion', 'dragon-points.ply', '--cameras', 'turntable', '--up', 'y');

produce('dragon-solid.nrrd', 'voxelize', 'dragon.ply', '--solid', '--resolution', '200');
produce('dragon-skeleton.obj', 'skeleton', 'dragon.ply');
produce('dragon-shell.nrrd', 'hollow', 'dragon-solid.nrrd', '--wall', '0.004', '--up', 'y');
produce('dragon-half.nrrd', 'cut', 'dragon-shell.nrrd', '--normal', '0,0,1', '--up', 'y');
produce('dragon-half-mesh.ply', 'surface', 'dragon-half.nrrd', '--up', 'y');
produce('dragon-thickness.ply', 'thickness', 'dragon-solid.nrrd', '--mesh', '--up', 'y');
produce('dragon-tiny.ply', 'decimate', 'dragon-small.glb', '--triangles', '2500');
meshwright('solid-angle', 'dragon-tiny.ply', '--at', '0,0.1,0.3');
produce('dragon-isoptic.ply', 'isoptic', 'dragon-tiny.ply', '--angle', '0.8');
produce('dragon-path.glb', 'camera-path', 'dragon-tiny.ply', '--path', 'spiral', '--views', '40');

console.log('\n== A generated drone survey');
await generateFile(join(folder, 'town.las'), (job) => buildTown(job, { points: 3_000_000, lots: 6 }));
const flight = flightOver({ lots: 6, columns: 5, rows: 5, width: 400, height: 300 });
await generateFile(join(folder, 'flight', 'images.txt'), () => flight);
writeTintedPhotos(flight, join(folder, 'photos'));
meshwright('info', 'town.las', '--preview', 'town.png', '--force');
produce('town-views.las', 'occlusion', 'town.las', '--cameras', 'flight');
produce('town-tinted.las', 'colorize', 'town.las', '--cameras', 'flight', '--images', 'photos', '--blend', 'best');
produce('town-thin.las', 'subsample', 'town.las', '--spacing', '0.5');

console.log(`\nThe results and their PNG previews are in ${folder}`);
