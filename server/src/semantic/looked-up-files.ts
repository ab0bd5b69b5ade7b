import { perObject } from '../base/cache';
import { isInside } from '../base/paths';
import type { SourceFile } from '../base/source';
import { escapeRegExp } from '../base/words';
import type { AnyNode } from '../jinja/ast';
import { JINJA_TAGS } from '../jinja/template';
import { argumentsOf, stringIn, walk } from '../jinja/walk';
import { sitesOf, templateFileSite } from '../model/expressions';
import { itemsIn } from '../model/playbook';
import { flattenTasks } from '../model/tasks';
import type { Project } from '../project/project';
import { hasYamlExtension } from '../project/yaml-files';
import { scalarsOf } from '../yaml/query';
import { allFiles } from './files';

// The project's files that a lookup may read where no plan follows it, going by the text in its terms.

const READERS = ['ini', 'csvfile', 'filetree', 'unvault', 'sops', 'password', 'pipe', 'lines'].join('|');
const READER = new RegExp(`(^|\\.)(${READERS})$`);
const MENTION = new RegExp(`(['"]|with_)([\\w.]+\\.)?(${READERS})\\b`);

function stringsInLookups(nodes: readonly AnyNode[]): string[] {
  const strings: string[] = [];
  walk(nodes, (node) => {
    if (node.kind !== 'call' || node.callee.kind !== 'name' || !/^(lookup|query|q)$/.test(node.callee.name)) return;
    if (READER.test(stringIn(node.args[0]) ?? ''))
      walk(argumentsOf(node).slice(1), (inner) => void (inner.kind === 'literal' && strings.push(stringIn(inner) ?? '')));
  });
  return strings;
}

function termsIn(project: Project, file: SourceFile): string[] {
  const document = hasYamlExtension(file.path) ? project.load(file.path) : undefined;
  if (!document?.root) return stringsInLookups(templateFileSite(file).nodes);
  const loops = flattenTasks(itemsIn(document)).flatMap(({ loop }) => (READER.test(loop?.lookup ?? '') ? scalarsOf(loop?.node) : []));
  return [...sitesOf(document.root).flatMap(({ nodes }) => stringsInLookups(nodes)), ...loops.map(({ value }) => String(value))];
}

/** The ends of the paths in a term: `conf/app.ini` in `port file=../conf/app.ini`. A bare word is one only if it is the whole term. */
function pathsIn(term: string): string[] {
  const words = term.replace(JINJA_TAGS, '*').split(/[\s='"]+/);
  return words
    .filter((word) => words.length === 1 || /[./]/.test(word))
    .map((word) => word.replace(/^([.*]*\/)+|\/+$/g, ''))
    .filter((word) => /\w/.test(word));
}

const mentionsReader = perObject(({ text }: SourceFile) => MENTION.test(text));

/** The files, by themselves or in a folder, that the lookups of a file name. */
export function lookedUpBy(project: Project, file: SourceFile): string[] {
  const ends = mentionsReader(file) ? termsIn(project, file).flatMap(pathsIn) : [];
  if (ends.length === 0) return [];
  const pattern = new RegExp(`/(${ends.map((end) => end.split(/\*+/).map(escapeRegExp).join('[^/]*')).join('|')})(/|$)`);
  const role = project.roleOf(file.path);
  // What lies in another role is found only by a path that names that role.
  const isInReach = (path: string): boolean => {
    const holder = project.roleOf(path);
    return !holder || holder === role || !role || ends.some((end) => end.includes(`${holder.name}/`)) || isInside(holder.path, file.path);
  };
  return allFiles(project).filter((path) => path !== file.path && pattern.test(project.fromRoot(path)) && isInReach(path));
}
