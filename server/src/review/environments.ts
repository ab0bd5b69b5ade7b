import { dirName, joinPath, resolvePath } from '../base/paths';
import { parseTemplate } from '../jinja/parser';
import { Template } from '../jinja/template';
import type { Value } from '../jinja/values';
import { fitsParts, wordsBetween } from '../model/name-pattern';
import type { Play } from '../model/playbook';
import { rawValue } from '../model/values';
import type { Setup } from '../plan/query/setup';
import { withoutConversions } from '../plan/query/variants';
import { playOf, playsIn } from '../project/call-sites';
import { sourcesBelow } from '../project/source-files';
import { isSameFile } from './options/changed-files';

// An extra var often chooses a play's environment, as in `hosts: web_{{ stage }}` and `vars_files: env/{{ stage }}.yml`.

export interface Environment {
  readonly name: string;
  readonly value: string;
}

/** A text that prints one variable, and its literal parts. */
interface Pattern {
  readonly name: string;
  readonly parts: readonly string[];
}

const IS_ANSIBLES_OWN = /^(ansible|inventory)_|^group_names$/;

function patternOf(written: Value, folder: string): Pattern | undefined {
  const [names, parts] = [new Set<string | undefined>(), ['']];
  for (const part of written instanceof Template ? parseTemplate(written.source).body : []) {
    const printed = part.kind === 'output' ? withoutConversions(part.expression) : undefined;
    const name = printed?.kind === 'name' ? printed.name : undefined;
    if (part.kind === 'text' || name === 'playbook_dir') parts[parts.length - 1] += part.kind === 'text' ? part.text : folder;
    else {
      names.add(name);
      parts.push('');
    }
  }
  const [name] = names;
  return name !== undefined && names.size === 1 && !IS_ANSIBLES_OWN.test(name) ? { name, parts } : undefined;
}

function environmentsOf({ name, parts }: Pattern, texts: readonly string[]): Environment[] {
  return texts.flatMap((text) => {
    const [value, ...others] = new Set(wordsBetween(parts, text));
    return value === undefined || others.length > 0 ? [] : { name, value };
  });
}

const playsOf = ({ project, path, role, callSite }: Setup): Play[] =>
  role ? [(callSite && playOf(callSite)) ?? []].flat() : playsIn(project, path);

const distinct = (all: readonly Environment[]): Environment[] => [
  ...new Map(all.map((each) => [`${each.name} ${each.value}`, each])).values(),
];

/** Those in which a play loads a vars file that has changed. */
export function changedEnvironments(old: Setup, current: Setup): Environment[] {
  const { project } = current;
  const found = playsOf(current).flatMap(({ node, varsFiles }) => {
    const folder = dirName(node.file.path);
    const patterns = varsFiles.flat().flatMap((entry) => patternOf(rawValue(entry), folder) ?? []);
    return patterns.flatMap(({ name, parts: [first = '', ...rest] }) =>
      [folder, joinPath(folder, 'vars')].flatMap((base) => {
        // The mark keeps a final slash, or the start of a file's name.
        const start = resolvePath(base, `${first}*`);
        const pattern = { name, parts: [start.slice(0, -1), ...rest] };
        const isChanged = (path: string): boolean => !isSameFile(old.project, project, { path, oldPath: path });
        const fitting = sourcesBelow(project, dirName(start), (each) => project.mayRead(each)).filter((path) =>
          fitsParts(pattern.parts, path),
        );
        return environmentsOf(pattern, fitting.filter(isChanged));
      }),
    );
  });
  return distinct(found);
}

/** Those in which a play is for one of some groups. A pattern that is all template would fit any. */
export function environmentsWith(setup: Setup, groups: readonly string[]): Environment[] {
  const patterns = playsOf(setup).flatMap(({ hosts }) => patternOf(hosts, '') ?? []);
  return distinct(patterns.flatMap((pattern) => (pattern.parts.join('') === '' ? [] : environmentsOf(pattern, groups))));
}
