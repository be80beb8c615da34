// What each figure that a tool reports is, written down apart from the tools.

const LENGTHS = [
  ...['length', 'distance', 'spacing', 'step', 'travel', 'voxelSize', 'nearest', 'farthest', 'radius', 'thickness'],
  ...['hausdorff', 'mean', 'rms', 'farthestFromReference', 'farthestFromMeasured'],
];

/** The power of a model's size by which a figure, or an attribute, grows. Counts, angles and fractions have none. */
export function powerOf(name: string) {
  if (/^volume$|Volume$/.test(name)) return 3;
  if (/^area$|Area$/.test(name)) return 2;
  return Number(LENGTHS.includes(name) || /(Radius|Thickness|Distance)$/.test(name));
}

/** Times and traffic, which say nothing of the answer. */
export const isOfWork = (name: string) => /Ms$|Bytes$|[eE]valuations$|^(dispatches|readbacks)$/.test(name);
