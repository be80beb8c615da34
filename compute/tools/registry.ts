import { UsageError } from '../core/errors.ts';
import { clean } from './clean/declaration.ts';
import { compare } from './compare/declaration.ts';
import { decimate } from './decimate/declaration.ts';
import type { ToolDeclaration } from './declaration.ts';
import { health } from './health/declaration.ts';
import { occlusion } from './occlusion/declaration.ts';
import { sample } from './sample/declaration.ts';
import { voxelize } from './voxelize/declaration.ts';

export const TOOLS: readonly ToolDeclaration[] = [voxelize, decimate, compare, clean, health, sample, occlusion];

export function toolNamed(name: string): ToolDeclaration {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool) throw new UsageError(`there is no tool named ${name}`);
  return tool;
}
