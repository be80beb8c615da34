// npm run test:wine. Runs the command line in Windows' Node under Wine, and holds its files to those made here.
import { closeSync, openSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installAndBuild } from './setup/project.mjs';
import { announce, capture, isOnPath, main, ROOT, run, SetupError } from './setup/shell.mjs';

const HOME = join(ROOT, 'out', 'wine');
const NODE = join(HOME, 'node', 'node.exe');
const LOG = join(HOME, 'last.log');
const PROGRAM = join(ROOT, 'dist', 'cli', 'meshwright.js');
const WINE = { ...process.env, WINEPREFIX: join(HOME, 'prefix'), WINEDEBUG: '-all' };

/** Between them they use threads, WebAssembly, the store on disk, atomic outputs and a batch's folders. */
const COMMANDS = [
  'voxelize wedge.obj -o solid.binvox --solid --resolution 96',
  'surface solid.binvox -o surface.ply',
  'decimate surface.ply -o light.stl --triangles 2000',
  'sample surface.ply -o points.ply --points 200000',
  'normals points.ply -o normals.ply',
  'raster points.ply -o heights.tif',
  'run recipe.json light.stl --out-dir results',
];

const INPUTS = {
  'wedge.obj': 'v 0 0 0\nv 9 0 1\nv 1 8 0\nv 2 1 7\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n',
  'recipe.json': JSON.stringify({ steps: [{ tool: 'repair' }] }),
};

function setUp() {
  if (!isOnPath('wine') || !isOnPath('micromamba')) throw new SetupError('This needs wine and micromamba.');
  if (existsSync(NODE)) return;
  announce(`Installing Node for Windows, from conda-forge, into ${HOME}.`);
  mkdirSync(HOME, { recursive: true });
  capture('wine', ['winecfg', '-v', 'win10'], { env: WINE });
  capture('micromamba', [
    'create',
    '--yes',
    '--prefix',
    join(HOME, 'node'),
    '--platform',
    'win-64',
    '--channel',
    'conda-forge',
    'nodejs=22',
  ]);
}

/**
 * Runs the commands in a folder with an awkward name, and gives every file that is then in it.
 * @param {string[]} node
 */
function filesMadeBy([program, ...args]) {
  const cwd = mkdtempSync(join(tmpdir(), 'Größe und Maß '));
  try {
    for (const [name, text] of Object.entries(INPUTS)) writeFileSync(join(cwd, name), text);
    for (const command of COMMANDS) {
      // Wine cannot hand Node the sockets that it uses as pipes.
      const log = openSync(LOG, 'w');
      const status = run(program, [...args, PROGRAM, ...command.split(' '), '--backend', 'cpu'], { cwd, env: WINE, stdio: ['ignore', log, log] });
      closeSync(log);
      if (status !== 0) throw new SetupError(`"${command}" failed in ${program}: ${readFileSync(LOG, 'utf8')}`);
    }
    const names = readdirSync(cwd, { recursive: true, encoding: 'utf8' }).filter((name) => name.includes('.'));
    return new Map(names.map((name) => [name, readFileSync(join(cwd, name))]));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

main(() => {
  setUp();
  installAndBuild();
  const [here, there] = [filesMadeBy([process.execPath]), filesMadeBy(['wine', NODE])];
  const names = [...new Set([...here.keys(), ...there.keys()])];
  const unlike = names.filter((name) => !there.get(name)?.equals(here.get(name) ?? Buffer.alloc(0)));
  console.log(unlike.length > 0 ? `These differ: ${unlike.join(', ')}` : `All ${names.length} files are the same.`);
  return Number(unlike.length > 0);
});
