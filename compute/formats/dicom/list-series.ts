import type { Job } from '../../core/job.ts';
import { folderOf } from '../cameras/project-files.ts';
import type { FileSystem } from '../io/files.ts';
import { findImages, isDicomDir } from './find-images.ts';
import type { DicomImage } from './images.ts';
import { type DicomSeries, dicomSeriesOf, likelySeries } from './series.ts';

export interface SeriesListing {
  /** Those of the given files and folders that hold DICOM images. */
  paths: string[];
  choices: (Pick<DicomSeries, 'key' | 'label'> & { slices: number })[];
}

/** What there is to choose from, if these paths were opened together. */
export async function listSeries(job: Job, files: FileSystem, given: readonly string[]): Promise<SeriesListing> {
  const found = new Map<string, DicomImage[]>();
  for (const path of given) {
    const { images } = await findImages(job, files, [isDicomDir(path) ? folderOf(path) : path]);
    if (images.length > 0) found.set(path, images);
  }
  const series = likelySeries(dicomSeriesOf([...found.values()].flat()));
  return {
    paths: [...found.keys()],
    choices: series.map(({ key, label, images }) => ({ key, label, slices: images.length })),
  };
}
