import { dataViewOf } from '../../core/scalars.ts';
import { idOfModel } from './lens-models.ts';
import type { ModelRecords, ModelSinks } from './model-records.ts';

/** Little-endian fields, one after another. */
class Packer {
  private bytes = new Uint8Array(1024);
  private view = dataViewOf(this.bytes);
  private at = 0;

  /** What has been packed since the last call. */
  take(): Uint8Array {
    const packed = this.bytes.slice(0, this.at);
    this.at = 0;
    return packed;
  }

  uint8s(values: ArrayLike<number>): this {
    const at = this.reserve(values.length);
    this.bytes.set(values, at);
    return this;
  }

  uint32(value: number): this {
    const at = this.reserve(4);
    this.view.setUint32(at, value, true);
    return this;
  }

  /** -1 is written as the greatest, which COLMAP takes for "none". */
  uint64(value: number): this {
    return this.uint32(value >>> 0).uint32(Math.floor(value / 2 ** 32) >>> 0);
  }

  float64(value: number): this {
    const at = this.reserve(8);
    this.view.setFloat64(at, value, true);
    return this;
  }

  float64s(values: Iterable<number>): this {
    for (const value of values) this.float64(value);
    return this;
  }

  private reserve(size: number): number {
    if (this.at + size > this.bytes.length) {
      const larger = new Uint8Array(2 * (this.at + size));
      larger.set(this.bytes);
      [this.bytes, this.view] = [larger, dataViewOf(larger)];
    }
    this.at += size;
    return this.at - size;
  }
}

export async function writeBinaryModel(records: ModelRecords, sinks: ModelSinks): Promise<void> {
  const packer = new Packer().uint64(records.lenses.length);
  for (const { id, lens, model, parameters } of records.lenses)
    packer.uint32(id).uint32(idOfModel(model)).uint64(lens.width).uint64(lens.height).float64s(parameters);
  await sinks.cameras.append(packer.take());

  await sinks.images.append(packer.uint64(records.imageCount).take());
  for await (const { id, pose, lensId, name, keypoints } of records.images()) {
    const text = new TextEncoder().encode(`${name.replaceAll('\0', '')}\0`);
    packer
      .uint32(id)
      .float64s(pose)
      .uint32(lensId)
      .uint8s(text)
      .uint64(keypoints.length / 3);
    for (let at = 0; at < keypoints.length; at += 3)
      packer
        .float64(keypoints[at])
        .float64(keypoints[at + 1])
        .uint64(keypoints[at + 2]);
    await sinks.images.append(packer.take());
  }

  await sinks.points.append(packer.uint64(records.pointCount).take());
  for await (const run of records.points()) {
    for (const { id, position, color, error, track } of run) {
      packer
        .uint64(id)
        .float64s(position)
        .uint8s(color)
        .float64(error)
        .uint64(track.length / 2);
      for (const value of track) packer.uint32(value);
    }
    await sinks.points.append(packer.take());
  }
}
