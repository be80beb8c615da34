// What the host may call, and the variables that it binds by name.

export { walkCharts } from './anchors.as';
export { approachGoals, liftGoals } from './approach.as';
export {
  copyBytes,
  countKeysUpTo,
  fillBytes,
  gatherItems,
  keyOfRank,
  randomState,
  renumber,
  SCRATCH_BYTES,
  scratch,
  toStarts,
} from './arrays.as';
export { batch, batchVertices, countFitting, lockCuts, sortByCell } from './batches.as';
export { facingRelief, minFacing, minTurnCosine, reliefSpread, wholeTriangles, wholeVertices } from './collapse.as';
export { lengthCost, midpointPull } from './cost.as';
export { errors, facings, hints, measureTriangles, original, probeCount } from './deviation.as';
export { triangleCount, triangleRoom, usedTriangles, usedVertices } from './edits.as';
export {
  before,
  evenCount,
  firstNormals,
  flags,
  gatherPulls,
  markTurned,
  meanDistance,
  meanDistanceTo,
  moveVertices,
  pulls,
  startFitTriangles,
  startFitVertices,
  undoTurned,
} from './fit.as';
export { guarded, nextInLeaf, visit, visits } from './guard.as';
export { held, planes } from './holds.as';
export {
  dropGoneTriangles,
  heads,
  indices,
  linkCorners,
  locksBorders,
  maxEdge,
  minHeight,
  nexts,
  positions,
  tipFold,
  wedges,
} from './mesh.as';
export { findCrossings, listNear, markNearPairs } from './overlaps.as';
export {
  candidates,
  collapsePatches,
  collapseRound,
  cutPatches,
  dropDead,
  findCells,
  listCandidates,
  live,
  liveKeys,
  notePatches,
  patchRuns,
  surveyLive,
} from './passes.as';
export {
  goodError,
  mayCollapse,
  mostTriangles,
  nextSpare,
  polishWork,
  polishWorst,
  refill,
  spareCount,
  spares,
  stuck,
} from './polish.as';
export {
  addBalances,
  countClashes,
  dropMarked,
  listOpen,
  listTips,
  markTwins,
  scalePoints,
  sumNormals,
  weldTriangles,
} from './prepare.as';
export {
  areaBeside,
  findBumps,
  flagRegion,
  growRegion,
  mark,
  maxSpread,
  planeOffset,
  planeX,
  planeY,
  planeZ,
  regionArea,
  regionSize,
  regionSpread,
  regionTriangles,
  regionVertexCount,
  regionVertices,
  takeRegion,
  triangleMarks,
  vertexMarks,
} from './region.as';
export { findAreas, firstPoints, listPoints, nextPoints, placeSamples, points } from './samples.as';
export { channels, lineWeight, pointedCosine, shapelessFold, startVertices, tipWeight, weights } from './start.as';
export { channelCount, fields, isRough, maxDeviation, quadrics, states, usesVolume } from './state.as';
export { buildTree, findNearest, fitBoxes } from './tree.as';
export { earlier, knotShakes, leastTriangles, reach, shakenFrom, shakesLeft, untangleKnot } from './untangle.as';
export { packCorners, packSeeds } from './upload.as';
