// npm run test:wine. Runs the command line in Windows' Node under Wine, and holds its files to those made here.
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { askDoctor, installAndBuild } from './setup/project.mjs';
import { announce, capture, isOnPath, main, ROOT, run, SetupError } from './setup/shell.mjs';

const PROGRAM = join(ROOT, 'dist', 'cli', 'meshwright.js');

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

/** @param {string} home */
function setUp(home) {
  if (!isOnPath('wine') || !isOnPath('micromamba')) throw new SetupError('This needs wine and micromamba.');
  process.env.WINEPREFIX = join(home, 'prefix');
  process.env.WINEDEBUG = '-all';
  if (existsSync(join(home, 'node', 'node.exe'))) return;
  announce(`Installing Node for Windows, from conda-forge, into ${home}.`);
  mkdirSync(home, { recursive: true });
  capture('wine', ['winecfg', '-v', 'win10']);
  capture('micromamba', [
    'create',
    '--yes',
    '--prefix',
    join(home, 'node'),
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
 * @param {string} logPath
 */
function filesMadeBy([program, ...args], logPath) {
  const cwd = mkdtempSync(join(tmpdir(), 'Größe und Maß '));
  try {
    for (const [name, text] of Object.entries(INPUTS)) writeFileSync(join(cwd, name), text);
    for (const command of COMMANDS) {
      // Wine cannot hand Node the sockets that it uses as pipes.
      const log = openSync(logPath, 'w');
      const status = run(program, [...args, PROGRAM, ...command.split(' '), '--backend', 'cpu'], {
        cwd,
        stdio: ['ignore', log, log],
      });
      closeSync(log);
      if (status !== 0) throw new SetupError(`"${command}" failed in ${program}: ${readFileSync(logPath, 'utf8')}`);
    }
    const names = readdirSync(cwd, { recursive: true, encoding: 'utf8' }).filter((name) => name.includes('.'));
    return new Map(names.map((name) => [name, readFileSync(join(cwd, name))]));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

main(() => {
  installAndBuild();
  // Wine's prefix links to the whole disk, so it stays out of the checkout, where the linter would follow that link.
  const home = join(askDoctor().cacheFolder, 'wine');
  setUp(home);
  const [here, there] = [[process.execPath], ['wine', join(home, 'node', 'node.exe')]].map((node) =>
    filesMadeBy(node, join(home, 'last.log')),
  );
  const names = [...new Set([...here.keys(), ...there.keys()])];
  const unlike = names.filter((name) => !there.get(name)?.equals(here.get(name) ?? Buffer.alloc(0)));
  console.log(unlike.length > 0 ? `These differ: ${unlike.join(', ')}` : `All ${names.length} files are the same.`);
  return Number(unlike.length > 0);
});
