// The start of `npm run fuzz`, which saves a failing case and survives a hang.
import { expect, test } from 'vitest';
import { caseMakerOf, tryCase } from '../fuzz/cases.ts';
import { PARSERS } from '../fuzz/parsers.ts';

const CASES = 150;

test.each(PARSERS)('a changed $name file gives a sound model or one clear line', async (parser) => {
  const caseOf = await caseMakerOf(parser);
  const faults: string[] = [];
  for (let index = 0; index < CASES; index++)
    await tryCase(parser, caseOf(1, index)).catch((error) => faults.push(`case ${index}: ${error}`));
  expect(faults).toEqual([]);
});
