import { coordinate, duration, grouped } from '../core/wording.ts';
import type { FactValue } from '../geometry/report.ts';

const MAX_LISTED = 48;

const LABELS: Record<string, string> = {
  backend: 'Back end',
  dims: 'Grid',
  computeMs: 'Compute time',
  euler: 'Euler number',
  nonManifoldEdges: 'Non-manifold edges',
  nonManifoldVertices: 'Non-manifold vertices',
  rms: 'RMS',
};

/** "voxelSize" gives "Voxel size". */
export function labelOf(name: string): string {
  const words = name.replace(/Bytes$/, '').replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return Object.hasOwn(LABELS, name) ? LABELS[name] : words.charAt(0).toUpperCase() + words.slice(1);
}

/** A fact as a person reads it. Its name says whether a number is a time or a size. */
export function factText(name: string, value: FactValue): string {
  if (value === null) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string') return name === 'backend' ? value.toUpperCase() : value;
  if (Array.isArray(value) && value.length > MAX_LISTED)
    return `${factText(name, value.slice(0, MAX_LISTED / 2))} and ${grouped(value.length - MAX_LISTED / 2)} more`;
  if (Array.isArray(value)) {
    return (
      value.map((item) => (typeof item === 'number' ? coordinate(item) : item)).join(name === 'dims' ? ' × ' : ', ') ||
      'none'
    );
  }
  if (name.endsWith('Ms')) return duration(value);
  if (name.endsWith('Bytes')) return `${(value / 2 ** 20).toFixed(1)} MB`;
  return Number.isInteger(value) ? grouped(value) : coordinate(value);
}
