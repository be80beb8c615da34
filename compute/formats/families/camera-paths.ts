import type { Format } from '../format.ts';

export const CAMERA_PATH_FORMATS: Format[] = [];
