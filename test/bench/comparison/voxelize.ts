import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import openVdbSource from '../peers/openvdb_voxelize.py?raw';
import { runPythonPeer } from '../peers/python.ts';
import { inChild } from '../suite.ts';
import { type Contest, type Entry, isClose, type Setting } from './contest.ts';
import { voxelizePlainly } from './plain-voxelizer.ts';

export function* voxelizeContests({ folder, isQuick, scan }: Setting, path: string, tenth: string): Generator<Contest> {
  const resolution = isQuick ? 512 : 1024;
  // Its level set serves as both surface and solid.
  const levelSet = runPythonPeer('OpenVDB', openVdbSource, [path, join(folder, 'scan.vdb'), resolution]);
  const plain = (): Entry | undefined => {
    const run = inChild(voxelizePlainly, path, resolution);
    return run && { who: 'A thread for each triangle', ...run };
  };
  for (const isSolid of [false, true]) {
    const flags = ['--resolution', String(resolution), ...(isSolid ? ['--solid'] : [])];
    yield {
      title: `Voxelize the ${scan.name} at ${resolution}, ${isSolid ? 'solid' : 'surface'}`,
      words: ['voxelize', path, ...flags],
      tenth: ['voxelize', tenth, ...flags],
      extension: 'binvox',
      rivals: [...(isSolid ? [] : [plain]), () => levelSet],
      judge: async (entries) =>
        entries.map(({ facts, isPeer }) => `${grouped(facts.voxels)} ${isPeer ? 'distances' : 'voxels'}`),
      agree: (gpu, cpu) => isClose(gpu.voxels, cpu.voxels, 1e-5),
    };
  }
}
