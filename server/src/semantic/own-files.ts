import { dirName, joinPath, resolvePath } from '../base/paths';
import { playsOf } from '../model/playbook';
import { textOf } from '../model/values';
import type { Analysis } from '../plan/query/analysis';
import { isOwnStep } from '../plan/query/variants';
import type { Project } from '../project/project';
import { ROLE_PARTS, type Role } from '../project/role';
import { filesBelow, hasYamlExtension } from '../project/yaml-files';

export interface OwnFiles {
  readonly yaml: readonly string[];
  readonly templates: readonly string[];
}

function playbookFiles({ setup, plans, variants }: Analysis): OwnFiles {
  const { project, path } = setup;
  const folder = dirName(path);
  const varsFiles = playsOf(project.load(path)?.root).flatMap((item) => (item.kind === 'play' ? item.varsFiles.flat() : []));
  const yaml = new Set([path, ...varsFiles.map((node) => resolvePath(folder, textOf(node) ?? ''))]);
  for (const step of [...plans, ...variants].flatMap(({ steps }) => steps)) {
    if (!isOwnStep(setup, step)) continue;
    yaml.add(step.task.node.file.path);
    for (const run of step.runs) {
      for (const loaded of run.loaded ?? []) yaml.add(loaded);
      for (const included of run.included ?? []) if (included.kind === 'tasks') yaml.add(included.path);
    }
  }
  const isOwn = (each: string): boolean => project.workspace.isFile(each) && (each === path || !project.roleOf(each));
  return { yaml: [...yaml].filter(isOwn), templates: filesBelow(project.workspace, joinPath(folder, 'templates')) };
}

/** A file without an extension may as well be a script or a note, unless Ansible loads it by its name or it reads as YAML. */
export function yamlFilesOf(role: Role): string[] {
  const isData = (path: string): boolean => {
    const document = role.project.load(path);
    return document?.problems.length === 0 && document.root?.kind !== 'scalar' && !document.file.text.startsWith('#!');
  };
  return ROLE_PARTS.flatMap((part) =>
    role.files(part).filter((path) => hasYamlExtension(path) || role.entryFiles(part).includes(path) || isData(path)),
  );
}

/** A role's files; or a playbook, with the task files, vars files and templates that belong to no role. */
export function ownFiles(analysis: Analysis): OwnFiles {
  const { role } = analysis.setup;
  return role ? { yaml: yamlFilesOf(role), templates: role.templateFiles } : playbookFiles(analysis);
}

/** Whether a file outside any role holds Ansible's variables, tasks or a template, judged by where it lies. */
export function looseKindOf(project: Project, path: string): keyof OwnFiles | undefined {
  const below = path.slice(dirName(project.root).length);
  if (/\/(group_vars|host_vars)\//.test(below))
    return hasYamlExtension(path) || !/\.(md|txt|rst|sh|py|bak|orig|sample|example|j2|tf|ini)$/.test(path) ? 'yaml' : undefined;
  const isAnsible = (): boolean =>
    project.configPath !== undefined || project.ansibleConfig?.file !== undefined || project.roles.length + project.playbooks.length > 0;
  if (/\/templates\/.*\.j2$/.test(below)) return isAnsible() ? 'templates' : undefined;
  return /\/(vars|tasks|handlers)\/[^/]+\.ya?ml$/.test(below) && !/\/(files|templates)\//.test(below) && isAnsible() ? 'yaml' : undefined;
}

/** Judged by its text, since it may be too broken to parse. */
export function looksLikePlaybook(project: Project, path: string): boolean {
  const text = !path.includes('/templates/') && project.mayBePlaybook(path) ? (project.read(path)?.text ?? '') : '';
  const isList = /^\s*- /.test(/^(?![ \t]*(?:#|---|$)).*/m.exec(text)?.[0] ?? '');
  return isList && /^[ -]{2,4}(tasks|roles|(ansible\.builtin\.)?import_playbook):/m.test(text);
}
