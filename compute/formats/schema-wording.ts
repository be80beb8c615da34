/** An option for zod's `safeParse`, which would otherwise say "received undefined". */
export const PLAIN_WORDING = {
  error: ({ input }: { input?: unknown }): string | undefined => (input === undefined ? 'it is missing' : undefined),
};
