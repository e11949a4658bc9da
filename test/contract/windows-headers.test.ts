// Holds every declaration in src/platform/windows/native against the mingw-w64 headers. The compiler is the judge.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import koffi from 'koffi';
import { newHeaders, windowsCompiler } from '../../scripts/wine/rig.mjs';
import * as api from '../../src/platform/windows/native/api.js';
import * as constants from '../../src/platform/windows/native/constants.js';
import { classes, handlers, interfaces } from '../../src/platform/windows/native/interfaces.js';
import { aliases, callbacks, guid, structs } from '../../src/platform/windows/native/types.js';

const headers =
  'initguid windows stddef commctrl dwmapi shellscalingapi tlhelp32 oleacc uiautomation shlobj shlguid userenv imm';
const enums = /\b(TreeScope|TextUnit|TextPatternRangeEndpoint)\b/g;

function compile(code: string, ...flags: string[]) {
  const input = `${headers.replace(/\w+ ?/g, (name) => `#include <${name.trim()}.h>\n`)}${code}`;
  const args = [...newHeaders(), '-D_WIN32_WINNT=0x0A00', '-DUNICODE', '-xc', '-', ...flags];
  return spawnSync(windowsCompiler, args, { input, encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** The compiler's errors, given that each of these C expressions is said to be true. */
function errorsIn(claims: string[]) {
  const code = claims.map((claim) => `_Static_assert(${claim}, ${JSON.stringify(claim)});`).join('\n');
  const { status, stderr } = compile(code, '-fsyntax-only');
  return status === 0 ? [] : (stderr.match(/error: .*/g) ?? [stderr]);
}

/** Whether a function pointer has the type of one of our prototypes. */
function hasType(pointer: string, prototype: string) {
  const plain = prototype.replace(/_(Out|Inout)_ /g, '').replace(enums, 'enum $1');
  // C passes the longer of the two monitor structs through a cast.
  const type = plain.replace('MONITORINFOEXW', 'MONITORINFO').replace(/\w*\(/, '(*)(').replace('()', '(void)');
  return `__builtin_types_compatible_p(__typeof__(${pointer}), ${type})`;
}

const methods = Object.entries(interfaces).flatMap(([owner, { methods }]) =>
  Object.entries(methods).map(([name, [slot, parameters]]) => ({ owner, name, slot, parameters })),
);

const claims: Record<string, string[]> = {
  constants: Object.entries(constants).map(([name, value]) =>
    // An HRESULT is written without its sign.
    name.includes('_E_') ? `(DWORD)${name} == ${value}U` : `(long long)${name} == ${value}LL`,
  ),
  'plain types': Object.entries(aliases).flatMap(([type, names]) =>
    names.split(/\s+/).map((name) => `sizeof(${name.replace(enums, 'enum $1')}) == ${koffi.sizeof(type)}`),
  ),
  'struct layouts': structs.flatMap(({ name, size, members }) => [
    `sizeof(${name}) == ${size}`,
    ...Object.values(members!).map(
      (member) =>
        `offsetof(${name}, ${member.name}) == ${member.offset} && sizeof(((${name} *)0)->${member.name}) == ${member.type.size}`,
    ),
  ]),
  'function prototypes': Object.values(api).flatMap((library) =>
    Object.entries(library).map(([name, { declaration }]) => hasType(`&${name}`, declaration)),
  ),
  'callback prototypes': Object.entries(callbacks).map(([name, prototype]) => hasType(`(${name})0`, prototype)),
  'vtable slots and method prototypes': methods.flatMap(({ owner, name, slot, parameters }) => [
    `offsetof(${owner}Vtbl, ${name}) == ${slot} * 8`,
    hasType(`((${owner}Vtbl *)0)->${name}`, `HRESULT (${owner} *${parameters && ', '}${parameters})`),
  ]),
};

describe('the headers agree on', { timeout: 180_000 }, () => {
  test(Object.keys(claims).join(', '), () => {
    for (const [kind, each] of Object.entries(claims)) expect(each.length, kind).toBeGreaterThan(0);
    expect(errorsIn(Object.values(claims).flat())).toEqual([]);
  });

  test('GUIDs', () => {
    const ours = [
      ...Object.entries(interfaces).map(([name, { iid }]) => [`IID_${name}`, iid]),
      ...Object.entries(classes).map(([name, clsid]) => [`CLSID_${name}`, clsid]),
      ...Object.entries(handlers).map(([name, id]) => [`BHID_${name}`, id]),
    ];
    const { stdout } = compile('', '-E');
    for (const [name, text] of ours) {
      const [first, second, third, ...rest] = new RegExp(`\\b${name} = (\\{.*?\\})`)
        .exec(stdout)![1]
        .match(/\w+/g)!
        .map((n) => parseInt(n));
      const bytes = Buffer.from([...Buffer.alloc(8), ...rest]);
      bytes.writeUInt16LE(third, bytes.writeUInt16LE(second, bytes.writeUInt32LE(first)));
      expect(guid(text).toString('hex'), name).toBe(bytes.toString('hex'));
    }
  });

  test('nothing that is false', () => {
    const wrong = ['offsetof(IAccessibleVtbl, get_accName) == 11 * 8', hasType('&IsIconic', 'BOOL IsIconic(int)')];
    expect(errorsIn(wrong)).toHaveLength(2);
  });
});
