// Clouds and grids are read as z up, so one that came from a mesh with y up says so in a note of our own.
import type { Frame } from '../../geometry/frame.ts';

export function upNoteOf({ up, isUpGuessed }: Partial<Frame>): string | undefined {
  return up === 'y' ? `y${isUpGuessed ? '?' : ''}` : undefined;
}

export function frameOfUpNote(note: string | undefined): Partial<Frame> {
  return note === 'y' || note === 'y?' ? { up: 'y', isUpGuessed: note === 'y?' } : {};
}
