export interface VtkLayout {
  isBinary?: boolean;
  /** Version 5.1's OFFSETS and CONNECTIVITY. */
  hasOffsets?: boolean;
  isGrid?: boolean;
  radiusName?: string;
}

const WRITERS = {
  float: [4, 'writeFloatBE'],
  double: [8, 'writeDoubleBE'],
  int: [4, 'writeInt32BE'],
  vtktypeint64: [8, 'writeBigInt64BE'],
} as const;

/**
 * Laid out as VTK 9 writes it: a line of 3 and 4, and one of 2 from its own copy of that line's middle point. The
 * radii are 1, 2, 3 and 0.5, among other arrays. The last point is on no line.
 */
export function vtkLines({ isBinary, hasOffsets, isGrid, radiusName = 'MaximumInscribedSphereRadius' }: VtkLayout) {
  const array = (type: keyof typeof WRITERS, values: number[]) => {
    if (!isBinary) return `${values.join(' ')} \n`;
    const [size, write] = WRITERS[type];
    const bytes = Buffer.alloc(size * values.length + 1, '\n');
    for (const [at, value] of values.entries())
      bytes[write]((type === 'vtktypeint64' ? BigInt(value) : value) as never, size * at);
    return bytes;
  };
  const cells = isGrid ? 'CELLS' : 'LINES';
  const parts = [
    `# vtk DataFile Version ${hasOffsets ? 5.1 : 4.2}\nvtk output\n${isBinary ? 'BINARY' : 'ASCII'}\n`,
    `DATASET ${isGrid ? 'UNSTRUCTURED_GRID' : 'POLYDATA'}\nFIELD FieldData 1\nTimeValue 1 1 double\n`,
    array('double', [1.5]),
    'POINTS 6 float\n',
    array('float', [0, 0, 0, 3, 0, 0, 3, 4, 0, 3, 0, 0, 3, 0, 2, 9, 9, 9]),
    'METADATA\nCOMPONENT_NAMES\neast\n\n\nINFORMATION 1\nNAME L2_NORM_RANGE LOCATION vtkDataArray\nDATA 2 0 15.6 \n\n',
    ...(hasOffsets
      ? [
          `${cells} 3 5\nOFFSETS vtktypeint64\n`,
          array('vtktypeint64', [0, 3, 5]),
          'CONNECTIVITY vtktypeint64\n',
          array('vtktypeint64', [0, 1, 2, 3, 4]),
        ]
      : [`${cells} 2 7\n`, array('int', [3, 0, 1, 2, 2, 3, 4])]),
    ...(isGrid ? ['CELL_TYPES 2\n', array('int', [4, 3])] : []),
    'CELL_DATA 2\nSCALARS GroupIds int\nLOOKUP_TABLE default\n',
    array('int', [10, 13]),
    'POINT_DATA 6\nVECTORS Frenet%20Tangent float\n',
    array('float', new Array(18).fill(10)),
    `FIELD FieldData 2\nCurvature 1 6 float\n`,
    array('float', [9, 9, 9, 9, 9, 9]),
    `${radiusName} 1 6 double\n`,
    array('double', [1, 2, 3, 2, 0.5, 7]),
  ];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}
