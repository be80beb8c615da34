import type { Job } from '../core/job.ts';
import { spellMentions } from '../core/mentions.ts';
import type { ToolDeclaration } from './declaration.ts';
import { flagOf } from './parameters.ts';
import { toolNamed } from './registry.ts';

/** How a host names a parameter or an input in its messages. */
export type Naming = (parameter: { name: string; label: string }) => string;

export const AS_FLAG: Naming = flagOf;
export const AS_LABEL: Naming = ({ label }) => `"${label}"`;
export const AS_NAME: Naming = ({ name }) => name;

/** Runs `work`, and spells the parameters that its warnings and its failure mention. */
export async function withNaming<T>(
  job: Job,
  tool: ToolDeclaration,
  naming: Naming,
  work: () => Promise<T>,
): Promise<T> {
  const spelled = (text: string): string =>
    spellMentions(text, (name, other) => {
      const { parameters, inputs, name: command, title } = other ? toolNamed(other) : tool;
      const own = naming(
        [...parameters, ...inputs].find((declared) => declared.name === name) ?? { name, label: name },
      );
      return command === tool.name ? own : naming === AS_LABEL ? `${own} of ${title}` : `${command} ${own}`;
    });
  try {
    return await work();
  } catch (error) {
    if (error instanceof Error) error.message = spelled(error.message);
    throw error;
  } finally {
    job.warnings.splice(0, Infinity, ...job.warnings.map(spelled));
  }
}
