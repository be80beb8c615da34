// A program for a test to kill: saves one project after another to the same path, and says when it has begun.
import { writeSync } from 'node:fs';
import { saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { MemoryJob } from './memory.ts';
import { numberedProject } from './numbered-project.ts';

async function keepSaving(path: string, first: number): Promise<void> {
  const job = new MemoryJob();
  for (let number = first; ; number++) {
    const project = await numberedProject(job, number);
    writeSync(1, `${number}\n`);
    await saveProjectFile(job, project, path);
  }
}

void keepSaving(process.argv[2], Number(process.argv[3]));
