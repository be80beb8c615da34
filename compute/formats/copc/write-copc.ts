// Cloud Optimized Point Cloud 1.0: LAZ whose chunks are the nodes of an octree, with an index of them.
import type { Job } from '../../core/job.ts';
import { bytesOf, dataViewOf } from '../../core/scalars.ts';
import type { BlobRef } from '../../core/store.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { Destination } from '../format.ts';
import { LasOutput } from '../las/las-output.ts';
import { planLas } from '../las/plan-las.ts';
import { EXTENDED_HEADER_BYTES, encodeExtendedRecord, encodeVariableRecord } from '../las/variable-records.ts';
import { type LazChunk, VARIABLE_CHUNKS } from '../laz/chunk-table.ts';
import { encodeLaszipRecord, writeChunks } from '../laz/write-chunks.ts';
import { type NodeKey, Octree } from './octree.ts';

const [USER, INFO_ID, HIERARCHY_ID] = ['copc', 1, 1000];
const [INFO_BYTES, ENTRY_BYTES] = [160, 32];

export async function writeCopc(job: Job, cloud: CloudData, { sink, ...frame }: Destination): Promise<void> {
  const plan = await planLas(job, cloud, frame, 'COPC');
  const { pointCount } = cloud;
  await job.store.needRoom(2 * pointCount * plan.stride);
  const octree = new Octree(job, plan.bounds, plan.grid, plan.stride, pointCount * plan.stride);
  const info = new Float64Array(INFO_BYTES / 8);
  const infoRecord = (): Uint8Array => encodeVariableRecord(USER, INFO_ID, bytesOf(info));
  const output = new LasOutput(cloud, plan, sink);
  const start = await output.begin([infoRecord(), encodeLaszipRecord(plan, VARIABLE_CHUNKS), ...plan.records]);

  const keys: NodeKey[] = [];
  async function* blobs(): AsyncGenerator<BlobRef> {
    for await (const { key, records } of octree.nodes(output.points(job))) {
      keys.push(key);
      yield records;
    }
  }
  const source = { blobs: blobs(), chunkPoints: VARIABLE_CHUNKS, pointCount };
  const { chunks, end } = await writeChunks(job, sink, start, plan, source);
  const hierarchy = encodeHierarchy(keys, chunks);
  await output.finish(end, [encodeExtendedRecord(USER, HIERARCHY_ID, hierarchy), ...plan.extendedRecords]);

  const { corner, side, cells } = octree;
  info.set([...corner.map((least) => least + side / 2), side / 2, side / cells]);
  new BigUint64Array(info.buffer).set([BigInt(end + EXTENDED_HEADER_BYTES), BigInt(hierarchy.length)], 5);
  info.set(plan.timeRange, 7);
  await sink.patch(plan.header.length, infoRecord());
}

/** One page that lists every node. A cloud of no points still has its root, which is all zeros. */
function encodeHierarchy(keys: readonly NodeKey[], chunks: readonly LazChunk[]): Uint8Array {
  const page = new Uint8Array(ENTRY_BYTES * Math.max(1, keys.length));
  for (const [index, { offset, bytes, count }] of chunks.entries()) {
    const entry = page.subarray(index * ENTRY_BYTES);
    entry.set(bytesOf(Int32Array.of(...keys[index], 0, 0, bytes, count)));
    dataViewOf(entry).setBigUint64(16, BigInt(offset), true);
  }
  return page;
}
