// All the skeleton's loops over voxels, as one module. voxel-loops.ts has their types.
export { placeCharges } from './field/charges.as';
export { divergenceOf, findForce, findZero, listSignChanges, samplePlane, setField } from './field/field.as';
export { setSummation, sumDirect, sumOctree } from './field/sum-field.as';
export { halfWidthAt } from './graph/cross-section.as';
export { settleCurve, settlePoint } from './graph/settle.as';
export {
  findParents,
  passTipsOn,
  peel,
  peeled,
  queueBoundary,
  startThinning,
  startTips,
  timeKernel,
  timeRemovals,
} from './graph/thin.as';
export { isSimple, solidIsOnePiece, spaceIsOnePiece } from './neighbourhood.as';
export { clearanceAt, setRuns } from './run-grid.as';
export { listBlocks, measureAlongZ, measureInPlane, radiusAt, sees } from './solid/depth.as';
export { setGrid, setVolume, solidAround } from './solid/grid.as';
export { countSolid, fillPlane, floodOutside, floodRun, listNarrow, plugGaps } from './solid/mend.as';
