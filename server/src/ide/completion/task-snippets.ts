import { groupBy } from '../../base/cache';
import { textFact } from '../../catalog/hosts';
import { fullModuleName } from '../../catalog/module-names';
import { factReference } from '../../rules/fixes/host-condition';
import type { Surroundings } from '../surroundings';
import { modelFile } from './operands';
import { plainText, type Proposal } from './suggestion';

const MANAGERS = new Map([
  ['Debian', 'apt'],
  ['RedHat', 'dnf'],
  ['Suse', 'zypper'],
  ['Archlinux', 'pacman'],
  ['Alpine', 'apk'],
]);

/** Whole tasks for the families of the planned hosts. Each begins after its first dash. */
export function taskSnippets(around: Surroundings): Proposal[] {
  const file = modelFile(around);
  const fact = (name: string): string => factReference(name, file);
  const isShort = /^[ -]+(package|apt|dnf|command|shell|template|file|copy|set_fact|include_tasks|import_tasks):/m.test(
    around.cursor.file.text,
  );
  const module = (name: string): string => (isShort ? name : (fullModuleName(name) ?? name));
  const families = [...groupBy(around.hosts, ({ facts }) => textFact(facts, 'os_family')).keys()].filter((family) => MANAGERS.has(family));
  const install = (family: string, index: number): string =>
    `name: Install \${1:packages} on ${family}\n  ${module(MANAGERS.get(family) ?? '')}:\n    name: $${index + 2}\n    state: present\n  when: ${fact('os_family')} == '${family}'`;
  const candidates = [
    `{{ ${fact('distribution')} }}-{{ ${fact('distribution_major_version')} }}`,
    `{{ ${fact('distribution')} }}`,
    `{{ ${fact('os_family')} }}`,
  ];
  const firstFound = candidates.map((name) => `\n    - "${name}.yml"`).join('');
  const snippets: [string, string][] = [
    ['install on every system', `name: Install \${1:packages}\n  ${module('package')}:\n    name: $2\n    state: present`],
    ['install per family', families.map(install).join('\n\n- ')],
    [
      'include vars per system',
      `name: Load the variables of this system\n  ${module('include_vars')}: "{{ item }}"\n  with_first_found:${firstFound}`,
    ],
    [
      'include tasks per family',
      `name: Run the tasks of this family\n  ${module('include_tasks')}: "\${1:setup}-{{ ${fact('os_family')} }}.yml"`,
    ],
    [
      'block for one family',
      `name: \${1:Tasks of one family}\n  when: ${fact('os_family')} == '\${2:${families[0] ?? 'Debian'}}'\n  block:\n    - $0`,
    ],
    [
      'assert a supported system',
      `name: Check that the system is supported\n  ${module('assert')}:\n    that: ${fact('os_family')} in [${families.map((family) => `'${family}'`).join(', ')}]\n` +
        `    fail_msg: "{{ ${fact('distribution')} }} is not supported."`,
    ],
  ];
  return snippets
    .filter(([, text]) => text !== '')
    .map(([label, text]) => ({
      label,
      text,
      kind: 'snippet',
      rank: 0,
      isSnippet: true,
      detail: 'task',
      doc: () => `\`\`\`yaml\n- ${plainText({ text, isSnippet: true }, '')}\n\`\`\``,
    }));
}
