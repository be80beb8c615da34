// The ASPRS classes that the ground filter reads and writes.
export const CLASSIFICATION = 'classification';
export const UNCLASSIFIED = 1;
export const GROUND_CLASS = 2;
export const LOW_NOISE = 7;
export const HIGH_NOISE = 18;
