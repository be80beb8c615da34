import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Job } from '../../../core/job.ts';
import { DICOM } from '../../../formats/dicom/descriptor.ts';
import { findImages } from '../../../formats/dicom/find-images.ts';
import type { DicomImage } from '../../../formats/dicom/images.ts';
import { dicomSeriesOf, likelySeries } from '../../../formats/dicom/series.ts';
import { extensionOf, withoutGzipExtension } from '../../../formats/io/paths.ts';
import { extensionsOf, FORMATS } from '../../../formats/registry.ts';
import { nodeFiles } from '../file-system.ts';
import { commonFolder, locationOf, realPathOf } from '../real-paths.ts';
import { readRecord, stampOf } from '../result-records.ts';

/** Readable, but in a folder of models more likely to be notes, the recipe, or another file's data. */
const COMPANION_EXTENSIONS = ['txt', 'json', 'xml', 'bin'];

export interface BatchInputs {
  files: string[];
  /** The deepest folder that holds all that was named, as an absolute path. */
  base: string;
  /** By its absolute path, what results call a file or a folder that is named after a patient. */
  pseudonyms: Map<string, string>;
}

/** A folder stands for the models and the scans in it and in its subfolders. Their results are not inputs. */
export async function batchInputs(job: Job, paths: string[], outDir: string): Promise<BatchInputs> {
  const passed = new Set([realPathOf(outDir)]);
  const byLocation = new Map<string, string>();
  const imagesByPath = await Promise.all(paths.map(async (path) => (await findImages(job, nodeFiles, [path])).images));
  const scans = paths.flatMap((path, index) => (isFolder(path) ? scansUnder(path, imagesByPath[index]) : []));
  for (const file of [...paths.flatMap((path) => (isFolder(path) ? modelsUnder(path, passed) : [path])), ...scans])
    if (!byLocation.has(locationOf(file))) byLocation.set(locationOf(file), file);
  const isResult = (file: string): boolean => {
    const record = readRecord(file);
    return record !== undefined && byLocation.has(record.source.location) && record.stamp === stampOf(file);
  };
  return {
    files: [...byLocation.values()].filter((file) => !isResult(file)),
    base: [
      ...paths.map((path) => resolve(isFolder(path) ? path : dirname(path))),
      ...scans.map((scan) => dirname(resolve(scan))),
    ].reduce(commonFolder),
    pseudonyms: pseudonymsOf(imagesByPath.flat()),
  };
}

/** For each DICOM series, the deepest folder that holds all of it. */
function scansUnder(folder: string, images: DicomImage[]): string[] {
  return likelySeries(dicomSeriesOf(images))
    .map((series) => series.images.map(({ file }) => dirname(resolve(file.path))).reduce(commonFolder))
    .map((path) => (path === resolve(folder) ? path : join(folder, relative(folder, path))))
    .sort();
}

/** Each comes from the id of the first study within, so it tells nothing of the patient and is the same in every run. */
function pseudonymsOf(images: DicomImage[]): Map<string, string> {
  const studies = new Map<string, string>();
  for (const file of new Set(images.map(({ file }) => file))) {
    for (let path = resolve(file.path); path !== dirname(path); path = dirname(path))
      if (file.namesPatient(basename(path)) && file.study <= (studies.get(path) ?? file.study))
        studies.set(path, file.study);
  }
  return new Map(
    [...studies].map(([path, study]) => [
      path,
      `patient-${createHash('sha256').update(study).digest('hex').slice(0, 8)}`,
    ]),
  );
}

export function isModelName(name: string): boolean {
  const extension = extensionOf(withoutGzipExtension(name));
  return (
    !name.startsWith('.') &&
    !COMPANION_EXTENSIONS.includes(extension) &&
    FORMATS.some((format) => format.reader && format !== DICOM && extensionsOf(format).includes(extension))
  );
}

/** `passed` has the real paths of folders to leave out, and gains those that are listed, since links can form a loop. */
function modelsUnder(folder: string, passed: Set<string>): string[] {
  passed.add(realPathOf(folder));
  let names: string[];
  try {
    names = readdirSync(folder).sort();
  } catch {
    // A folder that cannot be listed fails as an input, so that the report names it and the rest go on.
    return [folder];
  }
  return names.flatMap((name) => {
    const path = join(folder, name);
    if (!isFolder(path)) return isModelName(name) ? [path] : [];
    return name.startsWith('.') || passed.has(realPathOf(path)) ? [] : modelsUnder(path, passed);
  });
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
