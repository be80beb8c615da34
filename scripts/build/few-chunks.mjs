// Node takes over a millisecond to load each module, and the bundler would cut what every command needs into hundreds.

/** Each chunk holds all that its modules import, less what an earlier one has. */
const CHUNKS = {
  thread: ['hosts/worker/serve-jobs.ts', 'hosts/worker/loop-jobs.ts', 'hosts/node/file-store.ts', 'parallel/simd.ts'],
  program: ['hosts/node/cli/program.ts'],
  command: ['hosts/node/cli/command-job.ts', 'hosts/node/open-model.ts'],
  tool: ['hosts/node/cli/tool-job.ts'],
};

export const FEW_CHUNKS = {
  groups: Object.entries(CHUNKS).map(([name, modules], index, all) => ({
    name,
    priority: all.length - index,
    test: (/** @type {string} */ id) =>
      modules.some((module) => id.replaceAll('\\', '/').endsWith(`/compute/${module}`)),
  })),
};
