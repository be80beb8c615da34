// Valid files in the forms that our own writers never give. The first of each set is the one to open.

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { encodeImage } from '../../compute/formats/images/codecs.ts';
import { jpeg2000, jpegLs, losslessJpeg, RLE } from '../support/dicom-codecs.ts';
import { dicomSeries, SYNTAX, tablePositions } from '../support/dicom-file.ts';
import { e57File } from '../support/e57-file.ts';
import { vtkLines } from '../support/vtk-file.ts';

export type Sample = Record<string, string | Uint8Array>;

const joined = (...parts: (string | ArrayBufferView)[]): Buffer =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : new Uint8Array(part.buffer))));
const u32 = (...values: number[]): Uint32Array => Uint32Array.from(values);
const f64 = (...values: number[]): Float64Array => Float64Array.from(values);

const PIXELS = { width: 8, height: 8, data: Uint8Array.from({ length: 256 }, (_, at) => (at % 4 === 3 ? 255 : at)) };
export const PNG = encodeImage(PIXELS, false);
export const JPEG = encodeImage(PIXELS, true);

export const TEXTURED_OBJ = {
  'm.obj':
    'mtllib m.mtl\no a\nv 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 1 1 0 0 0 1\nv 0.5 0.2 0 1 1 1\nv 0 1 \\\n0 0 0 0\nvt 0 0\nvt 1 0\nvt 1 1\nvn 0 0 1\nusemtl photo\nf 1/1/1 2/2/1 3/3/1\nusemtl paint\nf -5 -4 -3 -2 -1\nl 1 2\n',
  'm.mtl':
    'newmtl photo\nKd 1 1 1\nmap_Kd -clamp on -s 1 1 1 t.png\nmap_Bump -bm 0.5 t.png\nnorm -bm 2 t.png\nnewmtl paint\nKd 0.2 0.4 0.6\nKe 0 0.1 0\nd 0.5\nTr 0.5\nPm 0.1\nPr 0.9\n',
  't.png': PNG,
};

const pcd = (encoding: string): string =>
  `# .PCD v0.7\nVERSION 0.7\nFIELDS x y z rgba ring\nSIZE 4 4 4 4 2\nTYPE F F F U I\nCOUNT 1 1 1 1 2\nWIDTH 2\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\nDATA ${encoding}\n`;
const PCD_ROWS = Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);

const nrrd = (...lines: string[]): string =>
  ['NRRD0004', 'dimension: 3', 'sizes: 2 2 2', 'space: RAS', 'space origin: (1,2,3)', ...lines, '\n'].join('\n');
const DIRECTIONS = 'space directions: (0,-0.5,0) (0.5,0,0) (0,0,2)';

const POSE = '<transform>1 0 0 4 0 1 0 0 0 0 1 0 0 0 0 1</transform>';
const METASHAPE = `<?xml version="1.0" encoding="UTF-8"?>
<document version="1.5.0"><chunk label="Site"><sensors>
<sensor id="0" label="wide" type="frame"><resolution width="640" height="480"/>
<calibration type="frame" class="adjusted"><f>500</f><cx>3</cx><b1>2</b1><b2>1.5</b2><k1>0.1</k1><p1>0.01</p1></calibration></sensor>
<sensor id="1" type="fisheye" master_id="0"><resolution width="640" height="480"/>
<rotation>0 0 1 0 1 0 -1 0 0</rotation><location>0.5 0 0</location><calibration type="fisheye"><f>200</f></calibration></sensor>
</sensors><components active_id="0"><component id="0">
<transform><rotation>0 -1 0 1 0 0 0 0 1</rotation><translation>10 20 30</translation><scale>2</scale></transform>
</component></components><cameras>
<group id="0" label="day 1"><camera id="0" sensor_id="0" component_id="0" label="a">${POSE}</camera></group>
<camera id="1" sensor_id="1" master_id="0" label="R &amp; G"/>
</cameras><reference>LOCAL_CS["mm",LOCAL_DATUM["Local",0],UNIT["millimetre",0.001]]</reference></chunk></document>`;

const OPENSFM = {
  cameras: {
    a: { projection_type: 'brown', width: 300, height: 400, focal_x: 0.5, focal_y: 0.6, c_x: 0.01, k1: 0.1, p1: 0.01 },
    b: { projection_type: 'perspective', width: 300, height: 400, focal: 0.8, k1: 0.1, k2: 0 },
  },
  shots: {
    'a.jpg': { camera: 'a', rotation: [0, 0, 1.5], translation: [1, 0, 0] },
    'b.jpg': { camera: 'b', rotation: [0.1, 0, 0], translation: [1, 2, 0] },
  },
  points: { 7: { coordinates: [1, 2, 3], color: [10, 20, 30] } },
  reference_lla: { latitude: 50, longitude: 8, altitude: 0 },
};

const GLTF_BUFFER = joined(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0), Uint16Array.of(0, 1, 2, 3));
const GLTF = {
  asset: { version: '2.0' },
  scene: 0,
  scenes: [{ nodes: [0] }],
  nodes: [
    { children: [1], rotation: [0, 0, 0, 1], scale: [1, -2, 1], mesh: 0 },
    { mesh: 0, translation: [1, 2, 3] },
  ],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, mode: 5 }] }],
  accessors: [
    { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3' },
    { bufferView: 1, byteOffset: 0, componentType: 5123, count: 4, type: 'SCALAR' },
  ],
  bufferViews: [
    { buffer: 0, byteLength: 48, byteStride: 12 },
    { buffer: 0, byteOffset: 48, byteLength: 8 },
  ],
  buffers: [{ byteLength: 56, uri: `data:application/octet-stream;base64,${GLTF_BUFFER.toString('base64')}` }],
};

const E57_POSE =
  '<pose type="Structure"><rotation type="Structure"><w type="Float">1</w><x type="Float">0</x><y type="Float">0</y><z type="Float">0</z></rotation><translation type="Structure"><x type="Float">5</x><y type="Float">6</y><z type="Float">7</z></translation></pose>';
const values = [1, 2, 3, 4];
const E57 = e57File([
  {
    channels: [
      ...[...'XYZ'].map((axis) => ({ name: `cartesian${axis}`, values, range: [-9, 900], scale: 0.5 })),
      ...['Red', 'Green', 'Blue'].map((band) => ({ name: `color${band}`, values, range: [0, 255] })),
    ] as never,
  },
  { xml: E57_POSE, channels: ['Range', 'Azimuth', 'Elevation'].map((name) => ({ name: `spherical${name}`, values })) },
]);

/** With its count lowered, so that only its first points are read. */
function shortLaz(pointFormat: number): Uint8Array {
  const bytes = readFileSync(`test/fixtures/grid-format-${pointFormat}.laz`);
  bytes.writeUInt32LE(50, pointFormat < 6 ? 107 : 247);
  return bytes;
}

/** By the format's name. */
export const HAND_MADE: Record<string, Sample[] | undefined> = {
  VTK: [{ 'm.vtk': vtkLines({ isBinary: true, hasOffsets: true }) }, { 'm.vtk': vtkLines({ isGrid: true }) }],
  VTP: ['base64', 'big-endian'].map((name) => ({ 'm.vtp': readFileSync(`test/fixtures/box-${name}.vtp`) })),
  FCSV: [
    { 'm.fcsv': '# Markups fiducial file version = 4.13\n# CoordinateSystem = LPS\n0,1,2,3,0,0,0,1,1,1,0,F-1,,\n' },
  ],
  PLY: [
    {
      'm.ply':
        'ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 2\nproperty list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 255 0 0\n3 0 2 1 0 0 255\n',
    },
    {
      'm.ply': joined(
        'ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\nproperty short z\nelement edge 1\nproperty list uchar uchar ends\nelement tristrips 1\nproperty list uchar char vertex_indices\nend_header\n',
        Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 2, 0, 1, 4, 0, 1, 2, 255),
      ),
    },
  ],
  OBJ: [
    TEXTURED_OBJ,
    { 'm.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff0000ff00ff00\n#MRGB ff0000ff\nf 1 2 3\n' },
    { 'm.obj': Buffer.from('\ufeffv 1 2 3\r\nv 4 5 6\r\n', 'utf16le') },
  ],
  glTF: [{ 'm.gltf': JSON.stringify(GLTF) }],
  COLMAP: [
    {
      'images.txt': '1 1 0 0 0 1 2 3 1 a b.jpg\n1 2 7 3 4 -1\n2 0.5 0.5 0.5 0.5 0 0 1 2 c.jpg\n\n',
      'cameras.txt': '1 SIMPLE_RADIAL 64 48 50 32 24 0.1\n2 OPENCV_FISHEYE 64 48 50 50 32 24 0.1 0 0 0\n',
      'points3D.txt': '7 1 2 3 10 20 30 0.5 1 0\n',
      'rigs.txt': '1 2 CAMERA 1 CAMERA 2 1 1 0 0 0 1 0 0\n',
      'frames.txt': '1 1 1 0 0 0 1 2 3 2 CAMERA 1 1 CAMERA 2 2\n',
    },
    {
      'images.bin': joined(u32(1, 0, 1), f64(1, 0, 0, 0, 1, 2, 3), u32(1), 'a.jpg\0', u32(1, 0), f64(1, 2, 0)),
      'cameras.bin': joined(u32(1, 0, 1, 1, 64, 0, 48, 0), f64(50, 50, 32, 24)),
      'points3D.bin': joined(u32(1, 0, 7, 0), f64(1, 2, 3), 'rgb', f64(0.5), u32(1, 0, 1, 0)),
      'rigs.bin': joined(u32(1, 0, 1, 1, 0, 1)),
      'frames.bin': joined(u32(1, 0, 1, 1), f64(1, 0, 0, 0, 1, 2, 3), u32(1, 0, 1, 1, 0)),
    },
  ],
  OpenSfM: [{ 'reconstruction.json': JSON.stringify([OPENSFM]), 'coords.txt': 'WGS84 UTM 32N\n500000 5500000\n' }],
  Pix4D: [
    {
      'p_calibrated_camera_parameters.txt':
        'fileName imageWidth imageHeight\n\na 1.JPG 400 300\n500 0 210\n0 500 140\n0 0 1\n0.1 0 0\n0.01 0.02\n1 2 50\n1 0 0\n0 -1 0\n0 0 -1\n',
      'p_offset.xyz': '368109.000 3956043.000 96.000',
      'p_wkt.prj': 'PROJCS["x",GEOGCS["y",UNIT["degree",0.017]],UNIT["US survey foot",0.3048006096]]',
    },
  ],
  'Metashape XML': [{ 'm.xml': METASHAPE }],
  DICOM: [
    {},
    { syntax: SYNTAX.implicit },
    { syntax: SYNTAX.deflated },
    RLE,
    losslessJpeg(),
    await jpegLs(),
    await jpeg2000(),
  ].map((coding) => ({
    'm.dcm': dicomSeries({
      size: [8, 8],
      positions: tablePositions([0, 0, 0], 2, 3),
      valueAt: (x, y, z) => x * y - z,
      isEnhanced: true,
      ...coding,
    })[0],
  })),
  binvox: [{ 'm.binvox': '#binvox 1\ndim 2 3 2\ntranslate 1 2 3\nscale 2\ndata\n\x01\x05\x00\x07' }],
  NRRD: [
    { 'm.nrrd': `${nrrd('type: float', 'encoding: text', DIRECTIONS)}0 1.5 2 0\n0 -1 1 9\n` },
    { 'm.nrrd': joined(nrrd('type: short', 'endian: big', 'encoding: raw', 'byte skip: -1', DIRECTIONS), f64(1, 2)) },
    {
      'm.nhdr': nrrd('type: uchar', 'encoding: gzip', 'spacings: 1 1 2', 'line skip: 0', 'data file: m.raw.gz'),
      'm.raw.gz': gzipSync(Uint8Array.of(0, 1, 2, 0, 0, 1, 1, 2)),
    },
  ],
  LAZ: [3, 7].map((format) => ({ 'm.laz': shortLaz(format) })),
  E57: [{ 'm.e57': E57 }],
  PTX: [
    {
      'm.ptx': ['1 0 0 0.5 9 8 7\n0 0 0 0.5 0 0 0\n1 1 0 0.5 1 2 3\n1 1 1 0.5 4 5 6\n', '1 2 3 0.5\n'.repeat(4)]
        .map((points) => `2\n2\n5 6 7\n0 1 0\n-1 0 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n5 6 7 1\n${points}`)
        .join(''),
    },
  ],
  PCD: [
    { 'm.pcd': `${pcd('ascii')}1 2 3 4278190335 1 2\n4 5 6 255 3 4\n` },
    { 'm.pcd': joined(pcd('binary'), PCD_ROWS) },
    // Twenty bytes as they are, and then a copy of them.
    {
      'm.pcd': joined(pcd('binary_compressed'), u32(24, 40), '\x13', PCD_ROWS.slice(0, 5), Uint8Array.of(224, 11, 19)),
    },
  ],
  XYZ: [{ 'm.xyz.gz': gzipSync('1 2 3 0.1 0.2 0.3\n4 5 6 0.4 0.5 0.6\n7 8 9 1 1 1\n') }],
  CSV: [{ 'm.csv': 'Site 4\n"Name";Easting;Northing;Height;Code\nA;1,5;2,5;3;7\n\nB;4;5,25;6;n/a\nC;7;8;9,5;2\n' }],
  PTS: [{ 'm.pts': '2\n1 2 3 -100 10 20 30\n4 5 6 200 40 50 60\n1\n7 8 9 0 1 2 3\n' }],
};
