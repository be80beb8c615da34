import { coordinate, duration, grouped, rounded } from '../core/wording.ts';
import { heightUnitOf } from '../geometry/coordinate-system.ts';
import { type Frame, heightFactorOf, UNKNOWN_FRAME, type Units, unitsOfLength } from '../geometry/frame.ts';
import type { Dimension, FactValue, Figures } from '../geometry/report.ts';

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

/** Whether a fact tells how the work was done, and nothing about the result. */
export function isOfWork(name: string): boolean {
  return /Bytes$|^(dispatches|readbacks|passes|batches)$/.test(name);
}

/** What gives a report's numbers their units: the dimension of each, and the frame that they were measured in. */
export interface ReportUnits {
  figures: Figures | undefined;
  frame: Frame;
}

/** The symbol of a dimension's unit, as for a plot's axis. It is empty for a ratio, and for unknown units. */
export function unitSymbol(dimension: Dimension | undefined, units: Units): string {
  const power = (sign: string): string => (units === 'unknown' ? '' : units + sign);
  const symbols: Record<Dimension, string> = {
    length: power(''),
    position: power(''),
    area: power('²'),
    volume: power('³'),
    angle: '°',
    'solid-angle': 'sr',
    fraction: '%',
    percent: '%',
    ratio: '',
  };
  return dimension ? symbols[dimension] : '';
}

/** A fact as a person reads it, with its unit: "12.5 mm²". Its name says whether a number is a time or a size. */
export function factText(name: string, value: FactValue, units?: ReportUnits): string {
  if (value === null || (Array.isArray(value) && value.length === 0)) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string') return name === 'backend' ? value.toUpperCase() : value;
  if (Array.isArray(value) && value.length > MAX_LISTED)
    return `${factText(name, value.slice(0, MAX_LISTED / 2), units)} and ${grouped(value.length - MAX_LISTED / 2)} more`;
  if (typeof value === 'number' && name.endsWith('Ms')) return duration(value);
  if (typeof value === 'number' && name.endsWith('Bytes')) return `${(value / 2 ** 20).toFixed(1)} MB`;
  const { figures = {}, frame = UNKNOWN_FRAME } = units ?? {};
  const dimension = Object.hasOwn(figures, name) ? figures[name] : undefined;
  const numberText = (item: number | string): string => {
    if (typeof item === 'string') return item;
    if (dimension === 'fraction') return rounded(100 * item, 4);
    return item === value && Number.isInteger(item) ? grouped(item) : coordinate(item);
  };
  const texts = [value].flat().map(numberText);
  const symbol = unitSymbol(dimension, frame.units);
  if (dimension === 'position' && texts.length === 3 && frame.crs && heightFactorOf(frame) !== 1) {
    const heightSymbol = unitSymbol('length', unitsOfLength(heightUnitOf(frame.crs)));
    return `${withSymbol(`${texts[0]}, ${texts[1]}`, symbol)}, ${withSymbol(texts[2], heightSymbol)}`;
  }
  return withSymbol(texts.join(name === 'dims' || name === 'size' ? ' × ' : ', '), symbol);
}

function withSymbol(text: string, symbol: string): string {
  return /^[a-z]/.test(symbol) ? `${text} ${symbol}` : text + symbol;
}

/** A measured figure in the digits that are worth reading. */
export function shortened(value: FactValue): FactValue {
  if (typeof value !== 'number') return value;
  return Math.abs(value) >= 1000 ? Math.round(value) : Number(rounded(value, 4));
}
