// Formats with no field for a frame get it in one line of free text: a VTK title, a MetaImage comment.
import { type Frame, UNITS } from '../../geometry/frame.ts';
import { frameOfUpNote, upNoteOf } from './up-note.ts';

/** `measure` says what a grid's values are. The space is put as 3D Slicer puts it. */
export function frameNote(subject: string, frame: Partial<Frame>, measure?: string): string {
  const { units = 'unknown', space } = frame;
  return [
    `${subject} from Meshwright`,
    units !== 'unknown' && `units: ${units}`,
    upNoteOf(frame) && `up: ${upNoteOf(frame)}`,
    measure && `values: ${measure}`,
    space && `SPACE=${space}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export interface Noted {
  /** Undefined unless the note is ours. */
  subject?: string;
  frame: Partial<Frame>;
  measure?: string;
  /** Whether the coordinates must be turned to be LPS. */
  isRas: boolean;
}

export function readFrameNote(note: string): Noted {
  const subject = /(\w+) from Meshwright/.exec(note)?.[1];
  const field = (name: string): string | undefined => new RegExp(`${name}: ([\\w?-]+)`).exec(note)?.[1];
  const space = /SPACE=(LPS|RAS)/.exec(note)?.[1];
  const units = UNITS.find((name) => name === field('units')) ?? (space && !subject ? 'mm' : 'unknown');
  return {
    subject,
    frame: { units, ...frameOfUpNote(field('up')), ...(space && { space: 'LPS' }) },
    measure: field('values'),
    isRas: space === 'RAS',
  };
}
