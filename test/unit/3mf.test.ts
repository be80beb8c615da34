import { readFileSync } from 'node:fs';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { strFromU8, strToU8, unzipSync, zipSync } from 'three/addons/libs/fflate.module.js';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { XmlTags } from '../../compute/formats/xml/xml-tags.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { countDifferences, trianglesOf } from '../support/contents.ts';
import { cube, soup } from '../support/shapes.ts';
import {
  cornerValuesOf,
  imageOf,
  QUARTERS,
  TWO_MATERIAL_CORNERS,
  TWO_MATERIAL_UVS,
  triangleMaterialsOf,
  twoMaterialObj,
} from '../support/textured.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const VERTICES =
  '<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/></vertices>';
const CORNERS = [0, 0, 0, 1, 0, 0, 0, 2, 0];

/** The same triangle once for each set of further attributes. */
const object = (attributes, ...paints) =>
  `<object ${attributes}><mesh>${VERTICES}<triangles>${paints.map((paint) => `<triangle v1="0" v2="1" v3="2" ${paint}/>`).join('')}</triangles></mesh></object>`;
const group = (id, ...components) =>
  `<object id="${id}"><components>${components.map((attributes) => `<component ${attributes}/>`).join('')}</components></object>`;
const model = (resources, build = '<item objectid="1"/>', unit = 'millimeter') =>
  `<?xml version="1.0"?>\n<model unit="${unit}">\n<resources>${resources}</resources><build>${build}</build></model>`;
const PLAIN = model(object('id="1"', ''));

function archive(parts, name = 'made.3mf') {
  const named = typeof parts === 'string' ? { '3D/3dmodel.model': parts } : parts;
  const entries = Object.entries(named).map(([part, text]) => [part, typeof text === 'string' ? strToU8(text) : text]);
  return file(name, zipSync(Object.fromEntries(entries), { level: 1 }));
}

describe('reading', () => {
  test('follows components into other parts, through their transforms, and leaves out modifiers', async () => {
    const part = 'p:path="/3D/Objects/Caf%C3%A9.model"';
    const { data, units, warnings } = await read(
      archive({
        'thumbnail.png': QUARTERS,
        '_rels/.rels': '<Relationships><Relationship Target="/3D/Main.model" Type="http://x/3dmodel"/></Relationships>',
        '3D/main.model': model(
          group(1, `${part} objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"`, `${part} objectid="2"`),
          '<item objectid="1" transform="2 0 0 0 2 0 0 0 2 0 0 7"/><item objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/>',
          'inch',
        ),
        '3D/Objects/Café.model': model(object('id="1"', '') + object('id="2"', ''), ''),
        'Metadata/model_settings.config':
          '<config><object id="1"><part id="1" subtype="normal_part"/><part id="2" subtype="modifier_part"/></object></config>',
      }),
    );
    expect(await trianglesOf(data)).toEqual([10, 0, 7, 10, 2, 7, 6, 0, 7, -3, 0, 0, -5, 1, 0, -5, 0, 0]);
    expect([units, warnings]).toEqual(['in', [expect.stringMatching(/^left out 1 modifier/)]]);
  });

  test("leaves out PrusaSlicer's helper volumes, and tells of its painting", async () => {
    const volume = (id, type) =>
      `<volume firstid="${id}" lastid="${id}"><metadata type="volume" key="volume_type" value="${type}"/></volume>`;
    const { data, warnings } = await read(
      archive({
        '3D/3dmodel.model': model(object('id="1"', '', '', 'slic3rpe:mmu_segmentation="8"')),
        'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volume(0, 'ModelPart')}${volume(1, 'SupportBlocker')}${volume(2, 'ModelPart')}</object></config>`,
      }),
    );
    expect([data.triangleCount, warnings.length]).toEqual([2, 2]);
  });

  test('takes base materials and flat colours as materials', async () => {
    const resources = `<basematerials id="5"><base name="A &amp; &#x42;" displaycolor="#FF000000"/><base name="glass" displaycolor="#00FF0033"/></basematerials>
      <m:colorgroup id="6"><m:color color="#0000ff"/></m:colorgroup>`;
    const { data } = await read(
      archive(model(resources + object('id="1" pid="5" pindex="0"', '', 'p1="1"', 'pid="6" p1="0"', ''))),
    );
    expect(data.materials).toMatchObject([
      { name: 'A & B', color: [1, 0, 0, 1] },
      { name: 'glass', color: [0, 1, 0, 0.2], alphaMode: 'blend' },
      { name: '#0000FF', color: [0, 0, 1, 1] },
    ]);
    expect(await triangleMaterialsOf(data)).toEqual([0, 1, 2, 0]);
  });

  test('takes blended colours as an attribute, and writes them back', async () => {
    const colors = '<m:colorgroup id="6"><m:color color="#010203"/><m:color color="#FFFEFD"/></m:colorgroup>';
    const { data } = await read(
      archive(model(colors + object('id="1"', 'pid="6" p1="0" p2="1" p3="0"', 'pid="6" p1="1"'))),
    );
    const [dark, light] = [
      [1, 2, 3],
      [255, 254, 253],
    ];
    for (const mesh of [data, (await read((await write(data, 'colors.3mf')).path)).data])
      expect(await cornerValuesOf(mesh, 'color')).toEqual([dark, light, dark, light, light, light].flat());
  });

  test.each([
    ['single quotes and spaces', PLAIN.replaceAll('="', ' = "').replaceAll('"', "'")],
    ['comments', PLAIN.replace('<mesh>', '<mesh><!-- <vertex x="9"/> it\'s --><![CDATA[<item>]]>')],
    ['a prefix', PLAIN.replace(/<(\/?)(?=\w)/g, '<$1c:')],
    ['UTF-16', { '3D/3dmodel.model': Buffer.from(`\ufeff${PLAIN}`, 'utf16le') }],
    ['an empty build', PLAIN.replace('<item objectid="1"/>', '')],
    ['microns', PLAIN.replace('millimeter', 'micron').replace(/([xy]="[12])"/g, '$1000"')],
  ])('takes %s, under a wrong name', async (_, parts) => {
    expect(await trianglesOf((await read(archive(parts, 'made.zip'))).data)).toEqual(CORNERS);
  });

  test('finds the same tags wherever the pieces break', () => {
    const bytes = strToU8('<?x?><a é="1>2"><!-- <b> --><p:c d=\'&lt;\' />text</a>');
    for (let cut = 1; cut < bytes.length; cut++) {
      const found = [];
      const tags = new XmlTags('part', (tag) => found.push(tag.name, tag.attribute('é') ?? tag.attribute('d')));
      for (const piece of [bytes.subarray(0, cut), bytes.subarray(cut)]) tags.take(piece);
      tags.finish();
      expect(found).toEqual(['a', '1>2', 'c', '<']);
    }
  });

  const doubling = Array.from({ length: 60 }, (_, at) => group(at + 2, ...Array(2).fill(`objectid="${at + 1}"`)));
  test.each([
    [PLAIN.replace('v3="2"', 'v3="3"'), '3D/3dmodel.model, line 3: a triangle uses vertex "3", but its object has 3'],
    [PLAIN.replace('y="2"', 'y="two"'), '"two" is not a number'],
    [PLAIN.slice(0, 200), 'the XML is cut short'],
    [PLAIN.replace('objectid="1"', 'objectid="4"'), 'places object 4'],
    [PLAIN.replace('objectid', 'p:path="/gone.model" objectid'), 'lacks its part "/gone.model"'],
    [model(group(1, 'objectid="1"')), 'an object contains itself'],
    [model(object('id="1"', '') + doubling.join(''), '<item objectid="61"/>'), 'more than 80,000,000 triangles'],
    [{ 'word/document.xml': '<a/>' }, 'this zip archive holds no 3D model'],
  ])('refuses a bad file (%#)', async (parts, message) => {
    await expect(read(archive(parts))).rejects.toThrow(message);
  });

  test('refuses an archive that is cut short, or expands without bound', async () => {
    const bytes = readFileSync(archive(PLAIN));
    await expect(read(file('cut.3mf', bytes.subarray(0, 120)))).rejects.toThrow('the file is cut short');
    const declaring = (size) => {
      for (const at of [22, bytes.indexOf('PK\x01\x02') + 24]) bytes.writeUInt32LE(size, at);
      return read(file('bomb.3mf', bytes));
    };
    await expect(declaring(4e9)).rejects.toThrow('the archive expands more than 250 times');
    await expect(declaring(10)).rejects.toThrow('fails its checksum');
  });
});

describe('writing', () => {
  test('gives back a random mesh bit for bit, with its units', async () => {
    const random = seededRandom(3);
    const mesh = await buildMesh(newJob(), soup(Float32Array.from({ length: 9 * 5000 }, () => random() - 0.5)));
    const { path, warnings } = await write(mesh, 'random.3mf', { units: 'ft' });
    const { data, units } = await read(path);
    expect(countDifferences(await trianglesOf(data), await trianglesOf(mesh))).toBe(0);
    expect([units, warnings]).toEqual(['ft', []]);
  });

  test('is closed by index, with no collapsed triangle, to another unzipper and XML parser', async () => {
    const corners = await trianglesOf(await buildMesh(newJob(), cube()));
    const mesh = await buildMesh(newJob(), soup([...corners, 0, 0, 0, 0, 0, 0, 1, 1, 1]));
    const { path, warnings } = await write(mesh, 'a & b.3mf');
    const parts = unzipSync(readFileSync(path));
    expect(Object.values(parts).map((part) => XMLValidator.validate(strFromU8(part)))).toEqual([true, true, true]);
    const { vertices, triangles } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(
      strFromU8(parts['3D/3dmodel.model']),
    ).model.resources.object.mesh;
    const written = triangles.triangle.flatMap(({ v1, v2, v3 }) => [v1, v2, v3].map((at) => vertices.vertex[at]));
    expect(written.flatMap(({ x, y, z }) => [x, y, z].map(Number))).toEqual(corners);
    expect(vertices.vertex).toHaveLength(8);
    expect(warnings).toEqual([
      expect.stringMatching(/marked as millimetres/),
      expect.stringMatching(/^left out 1 tri/),
    ]);
  });

  test('keeps materials and colour textures', async () => {
    const { path, warnings } = await write((await read(twoMaterialObj('square'))).data, 'square.3mf', { units: 'mm' });
    const { data } = await read(path);
    expect(await trianglesOf(data)).toEqual(TWO_MATERIAL_CORNERS);
    expect((await cornerValuesOf(data, 'uv')).slice(0, 6)).toEqual(TWO_MATERIAL_UVS.slice(0, 6));
    expect((await imageOf(data.materials[0].textures.color)).equals(QUARTERS)).toBe(true);
    expect(data.materials[1]).toMatchObject({ name: 'paint', color: [0.2, 0.4, 0.6, 1] });
    expect(warnings).toEqual(['3MF cannot hold normal; PLY can']);
  });
});
