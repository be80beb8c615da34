/** The attribute that holds how many cameras see each point. */
export const VIEWS = 'views';

/** Three views are the fewest that let photogrammetry check a point. */
export const COVERAGE_CLASSES: { leastViews: number; label: string; color: [number, number, number] }[] = [
  { leastViews: 0, label: 'Never photographed', color: [255, 32, 64] },
  { leastViews: 1, label: 'In one or two photos', color: [250, 196, 60] },
  { leastViews: 3, label: 'In three or more', color: [132, 160, 150] },
];
