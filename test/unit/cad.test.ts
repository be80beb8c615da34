import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test, vi } from 'vitest';
import { igesUnits, stepUnits } from '../../compute/formats/cad/file-units.ts';
import { sizeOf } from '../../compute/geometry/bounds.ts';
import { openModel } from '../../compute/hosts/node/open-model.ts';
import { facesOf, latticeOn, topologyOf } from '../support/mesh-checks.ts';
import { near } from '../support/textured.ts';
import { file, newJob, read } from '../support/workspace.ts';

/** Files from several CAD programs come with the library. */
const sample = (name) => createRequire(import.meta.url).resolve(`occt-import-js/test/testfiles/${name}`);

/** A ball of radius 2 about the origin, in centimetres, coloured (0.2, 0.4, 0.6). */
const BALL = `ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));
ENDSEC;
DATA;
#1=APPLICATION_CONTEXT('');
#2=PRODUCT('Ball','Ball','',(#3));
#3=PRODUCT_CONTEXT('',#1,'mechanical');
#4=PRODUCT_DEFINITION_FORMATION('','',#2);
#5=PRODUCT_DEFINITION('design','',#4,#6);
#6=PRODUCT_DEFINITION_CONTEXT('part definition',#1,'design');
#7=PRODUCT_DEFINITION_SHAPE('','',#5);
#8=SHAPE_DEFINITION_REPRESENTATION(#7,#9);
#9=ADVANCED_BREP_SHAPE_REPRESENTATION('',(#10),#20);
#10=MANIFOLD_SOLID_BREP('',#11);
#11=CLOSED_SHELL('',(#12));
#12=ADVANCED_FACE('',(#13),#17,.T.);
#13=FACE_BOUND('',#14,.T.);
#14=VERTEX_LOOP('',#15);
#15=VERTEX_POINT('',#16);
#16=CARTESIAN_POINT('',(0.,0.,-2.));
#17=SPHERICAL_SURFACE('',#18,2.);
#18=AXIS2_PLACEMENT_3D('',#19,$,$);
#19=CARTESIAN_POINT('',(0.,0.,0.));
#20=(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((#22,#21)) REPRESENTATION_CONTEXT('',''));
#21=(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.CENTI.,.METRE.));
#22=(NAMED_UNIT(*) PLANE_ANGLE_UNIT() SI_UNIT($,.RADIAN.));
#23=MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(#24),#20);
#24=STYLED_ITEM('',(#25),#10);
#25=PRESENTATION_STYLE_ASSIGNMENT((#26));
#26=SURFACE_STYLE_USAGE(.BOTH.,#27);
#27=SURFACE_SIDE_STYLE('',(#28));
#28=SURFACE_STYLE_FILL_AREA(#29);
#29=FILL_AREA_STYLE('',(#30));
#30=FILL_AREA_STYLE_COLOUR('',#31);
#31=COLOUR_RGB('',0.2,0.4,0.6);
ENDSEC;
END-ISO-10303-21;
`;

test.each([0.05, 0.005])('a ball is closed, and keeps to a tolerance of %f in its own units', async (tolerance) => {
  const { data, units } = await openModel(newJob(), file('ball.stp', BALL), undefined, { tolerance });
  const faces = await facesOf(data);
  const gap = latticeOn(faces, 6).reduce((most, point) => Math.max(most, Math.abs(point.length() - 2)), 0);
  expect(gap).toBeLessThan(tolerance);
  expect(gap).toBeGreaterThan(tolerance / 10);
  expect(topologyOf(faces)).toEqual({ borders: [], repeatedEdges: 0, euler: 2 });
  expect(faces.every((face) => face.isFrontFacing(face.a.clone().negate()))).toBe(true);
  expect([units, data.materials]).toMatchObject(['cm', [{ name: 'Ball', color: near([0.2, 0.4, 0.6, 1], 4) }]]);
});

test('an assembly has its parts in place, each a material, and the library prints nothing', async () => {
  const printers = [vi.spyOn(console, 'log'), vi.spyOn(console, 'error')];
  const { data, units, warnings } = await read(sample('cax-if/as1-oc-214.stp'));
  expect(data.materials.map(({ name }) => name).sort()).toEqual(['bolt', 'l-bracket', 'nut', 'plate', 'rod']);
  expect(new Set(data.materials.map(({ color }) => color.join())).size).toBe(5);
  expect([units, sizeOf(data.bounds), warnings]).toEqual(['mm', near([200, 150, 84]), []]);
  await expect(read(file('none.step', BALL.replace('#9=', '#9=(((')))).rejects.toThrow('none.step: the STEP');
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
});

test('IGES reads in its own units, with CR line ends and a wrong name', async () => {
  const text = readFileSync(sample('cube-10x10mm/Cube 10x10.igs'), 'latin1').replace('2,2HMM', '1,2HIN');
  const { data, units } = await read(file('cube.dat', text.replace(/\r?\n/g, '\r')));
  expect([units, data.triangleCount, sizeOf(data.bounds)]).toEqual(['in', 12, near([10, 10, 10])]);
});

test.each(['mm', 'm', 'in'])('the units of a STEP file in %s are found', (units) => {
  expect(stepUnits(readFileSync(sample(`cube-units/cube-${units}.step`), 'latin1'))).toBe(units);
});

test('IGES units are found after strings that hold the separator', () => {
  const line = (flag) => `${`1H//1H;/3Ha/b/1Hf/1Hs/1Hv/32/38/7/99/15//1./${flag}/1/0.1;`.padEnd(72)}G      1\n`;
  expect(['6/1HM', '3/2HFT', '9/2HUM'].map((flag) => igesUnits(line(flag)))).toEqual(['m', 'ft', undefined]);
});

test.each([
  ['cut.step', BALL.slice(0, 900), 'the file is cut short'],
  ['notes.step', 'hello', 'not a STEP file'],
  ['notes.igs', 'hello', 'not an IGES file'],
  ['cut.igs', readFileSync(sample('cube-10x10mm/Cube 10x10.igs')).subarray(0, 4000), 'the file is cut short'],
  ['top.stp', readFileSync(sample('cax-if/s1-c5-214/s1-c5-214.stp')), 'the assembly keeps its parts in other files'],
])('%s is refused', async (name, content, cause) => {
  await expect(read(file(name, content))).rejects.toThrow(`${name}: ${cause}`);
});

test('a tolerance too fine to finish is refused', async () => {
  await expect(openModel(newJob(), file('ball.stp', BALL), undefined, { tolerance: 1e-9 })).rejects.toThrow(
    'the tolerance must be at least 0.00001 cm',
  );
});
