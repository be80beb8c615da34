import { create } from 'zustand';
import { DEFAULT_MEMORY_MB, type Progress } from '../../compute/core/job.ts';
import type { RunRecord } from '../../compute/geometry/layer.ts';
import type { AdapterSummary, BackendChoice } from '../../compute/gpu/device.ts';
import type { JobKind, JobOutcome } from '../../compute/hosts/worker/protocol.ts';
import type { BatchOutcome } from '../../compute/tools/recipes/recipe.ts';

export interface JobEntry {
  id: number;
  title: string;
  kind: JobKind;
  /** The tool's name, for a tool's job. */
  tool?: string;
  isBackground?: boolean;
  status: 'queued' | 'running' | JobOutcome['status'];
  progress?: Progress;
  /** When the present stage was first heard of, and how far along it was then. */
  stageStart?: { time: number; fraction: number };
  /** In the present stage, once there is enough to go on. */
  millisecondsLeft?: number;
  milliseconds?: number;
  /** Of a tool that has finished. */
  report?: RunRecord;
  /** Of a batch's files so far. */
  outcomes?: BatchOutcome[];
  /** The error, or any warnings. */
  messages: string[];
}

export interface Notice {
  id: number;
  level: 'error' | 'warning';
  text: string;
}

interface JobState {
  jobs: JobEntry[];
  notices: Notice[];
  backend: BackendChoice;
  memoryMb: number;
  /** Undefined until the search for an adapter ends; null if there is none. */
  adapter?: AdapterSummary | null;
}

/** The background jobs, what they have to tell the user, and the settings that they run with. */
export const useJobs = create<JobState>(() => ({
  jobs: [],
  notices: [],
  backend: 'auto',
  memoryMb: DEFAULT_MEMORY_MB,
}));

export function isActive({ status }: JobEntry): boolean {
  return status === 'queued' || status === 'running';
}
