import type { StoreTask } from '../../parallel/tasks.ts';
import type { LevelPiece, PieceRequest } from './level-piece.ts';

export const MESH_LEVEL_PIECE: StoreTask<PieceRequest, LevelPiece> = {
  name: 'mesh-level-piece',
  load: async () => (await import('./level-piece.ts')).meshLevelPiece,
};
