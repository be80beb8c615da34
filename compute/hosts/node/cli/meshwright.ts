#!/usr/bin/env node
import { runCommandLine } from './program.ts';

// A closed pipe, as after "| head", is no fault of the command's.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
process.exitCode = await runCommandLine(process.argv.slice(2));
// Dawn and the supervisor's channel would both keep the process alive.
process.stdout.write('', () => process.exit());
