/** Private-use characters, which no message has otherwise. */
const MENTION = /\uE000([\w-]*):(\w+)\uE001/g;

/**
 * Stands in a message for a parameter of the running tool, or of the named one. The runner spells it as its host
 * does: as a flag, as the panel's label, or as the library's name.
 */
export function mention(parameter: string, tool = ''): string {
  return `\uE000${tool}:${parameter}\uE001`;
}

export function spellMentions(text: string, spell: (parameter: string, tool: string) => string): string {
  return text.replace(MENTION, (_, tool: string, parameter: string) => spell(parameter, tool));
}
