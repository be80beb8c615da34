import type { BlobRef } from '../../core/store.ts';
import type { FileTask } from '../../formats/io/file-task.ts';
import type { PhotoHeader, RasterLayout } from '../../formats/photos/photo.ts';
import type { ThermalRequest } from '../../formats/photos/read-photo.ts';

export interface PreviewRequest {
  /** The camera's name. */
  name: string;
  /** Those of its whole set, whose photos it must not take. */
  names?: string[];
  /** The size that its lens was calibrated at. */
  width: number;
  height: number;
  maxSide: number;
}

export interface PhotoPreview {
  width: number;
  height: number;
  /** Red, green, blue and opacity in a byte each, from the top row down. */
  pixels: BlobRef;
}

/** A reduced copy of a camera's photo, turned as its calibration has it. The path is the photos' folder. */
export const photoPreview: FileTask<PreviewRequest, PhotoPreview> = {
  name: 'photo-preview',
  load: async () => (await import('./photo-files.ts')).previewPhoto,
};

export type FoundPhoto =
  { path: string; header: PhotoHeader } | { path: string; problem: string } | 'missing' | 'unclear';

/** Finds the photo of each name in a folder, and reads its header. */
export const findPhotos: FileTask<{ names: string[]; thermal?: ThermalRequest }, FoundPhoto[]> = {
  name: 'find-photos',
  load: async () => (await import('./photo-files.ts')).inspectPhotos,
};

export type DecodedPhoto = (RasterLayout & { samples: BlobRef }) | { problem: string };

export const decodePhoto: FileTask<{ orientation: number; thermal?: ThermalRequest }, DecodedPhoto> = {
  name: 'decode-photo',
  load: async () => (await import('./photo-files.ts')).storePhoto,
};
