import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { StageClock } from '../../compute/core/stage-clock.ts';
import { Compaction } from '../../compute/gpu/compact.ts';
import { reduceSegments } from '../../compute/gpu/reduce.ts';
import { PrefixScan, SCAN_OVERFLOW } from '../../compute/gpu/scan.ts';
import { GpuSession } from '../../compute/gpu/session.ts';
import { sortKeys } from '../../compute/gpu/sort.ts';
import { GPUS, openTestGpu } from '../support/backends.ts';
import { countDifferences } from '../support/contents.ts';

function scanOn(gpu, values) {
  return GpuSession.run(gpu, async (session) => {
    const buffer = session.buffer('values', values.byteLength);
    const scan = new PrefixScan(session, values.length + 5000);
    session.upload(buffer, values);
    scan.encode(buffer, values.length);
    return { total: await scan.readTotal(), sums: await session.download(buffer, new Uint32Array(values.length)) };
  });
}

describe.each(GPUS)('on $name', ({ gpu }) => {
  test.each([1, 32, 33, 1025, 100_000])('a scan of %i values gives their running sums', async (count) => {
    const random = seededRandom(count);
    const values = Uint32Array.from({ length: count }, () => 1000 * random());
    const expected = [0];
    for (const value of values) expected.push(expected.at(-1) + value);
    const { total, sums } = await scanOn(gpu, values);
    expect(total).toBe(expected.pop());
    expect(countDifferences(sums, expected)).toBe(0);
  });

  test('a scan past 32 bits says so', async () => {
    expect((await scanOn(gpu, new Uint32Array(5000).fill(1_000_000))).total).toBe(SCAN_OVERFLOW);
  });

  test.each([
    [1, 0, 32],
    [1025, 0, 32],
    [70_000, 3, 22],
  ])('%i keys are sorted by bits %i to %i, and equal ones keep their order', async (count, firstBit, endBit) => {
    const random = seededRandom(count);
    const keys = Uint32Array.from({ length: count }, () => 2 ** 32 * random());
    const sorted = await GpuSession.run(gpu, (session) => {
      const buffer = session.buffer('keys', keys.byteLength);
      session.upload(buffer, keys);
      return session.download(sortKeys(session, buffer, count, firstBit, endBit), new Uint32Array(count));
    });
    const part = (key) => Math.floor((key % 2 ** endBit) / 2 ** firstBit);
    expect(
      countDifferences(
        sorted,
        [...keys].sort((a, b) => part(a) - part(b)),
      ),
    ).toBe(0);
  });

  test('each segment is reduced to its least, its greatest and its sum', async () => {
    const random = seededRandom(1);
    const values = Uint32Array.from({ length: 8 + 70 * 12 }, () => 1e6 * random());
    const totals = await GpuSession.run(gpu, (session) => {
      const [from, into] = [session.buffer('values', values.byteLength), session.buffer('totals', 16 * 70)];
      session.upload(from, values);
      reduceSegments(session, from, { first: 8, length: 12, count: 70 }, into);
      return session.download(into, new Uint32Array(4 * 70));
    });
    for (let segment = 0; segment < 70; segment++) {
      const own = values.subarray(8 + 12 * segment, 20 + 12 * segment);
      const expected = [Math.min(...own), Math.max(...own), own.reduce((sum, value) => sum + value)];
      expect([...totals.subarray(4 * segment, 4 * segment + 3)]).toEqual(expected);
    }
  });

  test('compaction lists the flagged items in order, each time that it is used', async () => {
    await GpuSession.run(gpu, async (session) => {
      const compaction = new Compaction(session, 1500);
      for (const step of [3, 7, 1]) {
        const flags = Uint32Array.from({ length: 1500 }, (_, item) => Number((item + 1) % step === 0));
        const expected = [...flags.keys()].filter((item) => flags[item]);
        session.upload(compaction.flags, flags);
        compaction.encode();
        expect([...(await session.download(compaction.items, new Uint32Array(expected.length)))]).toEqual(expected);
      }
    });
  });

  test('a transfer of several pieces arrives whole', async () => {
    const sent = Uint32Array.from({ length: 4_500_000 }, (_, index) => index);
    const received = await GpuSession.run(gpu, (session) => {
      const buffer = session.buffer('large', sent.byteLength);
      session.upload(buffer, sent);
      return session.download(buffer, new Uint32Array(sent.length));
    });
    expect(countDifferences(received, sent)).toBe(0);
  });

  test("a stage's time is shared out, and every dispatch is timed where the device has a clock", async () => {
    const clock = new StageClock();
    const work = async (session) => {
      const [buffer, scan] = [session.buffer('values', 64), new PrefixScan(session, 16)];
      await clock.time('scan', async () => {
        // More than one set of queries holds.
        while (session.traffic.dispatches < 2100) scan.encode(buffer, 16);
        await scan.readTotal();
      });
      return session.kernelTimes();
    };
    const kernelsMs = await GpuSession.run(gpu, work, clock);
    const profile = clock.profileOf('scan');
    expect(Math.min(profile.cpuMs, profile.deviceMs, profile.readbackMs)).toBeGreaterThan(0);
    expect(Object.values(profile).reduce((sum, part) => sum + part)).toBeCloseTo(clock.milliseconds.scan, 6);
    expect(Object.keys(kernelsMs).length > 0).toBe(gpu.device.features.has('timestamp-query'));
  });

  test('a device error fails the job, and the next one works', async () => {
    const overrun = GpuSession.run(gpu, async (session) =>
      session.upload(session.buffer('small', 16), new Uint32Array(64)),
    );
    await expect(overrun).rejects.toThrow(/the GPU rejected the job.*small/s);
    expect((await scanOn(gpu, Uint32Array.of(2, 3))).total).toBe(5);
  });
});

test("the device at default limits really has WebGPU's defaults and no optional feature", () => {
  const { limits, features } = GPUS[1].gpu.device;
  expect([
    limits.maxStorageBufferBindingSize,
    limits.maxStorageBuffersPerShaderStage,
    limits.maxComputeWorkgroupStorageSize,
  ]).toEqual([2 ** 27, 8, 16_384]);
  expect([...features].filter((feature) => feature !== 'core-features-and-limits')).toEqual([]);
});

test('a lost device fails the job with a message', async () => {
  const gpu = await openTestGpu();
  const job = GpuSession.run(gpu, async (session) => {
    gpu.close();
    await gpu.device.lost;
    await session.finish();
  });
  await expect(job).rejects.toThrow('the GPU stopped working');
});
