import { baseName } from '../base/paths';
import type { Analysis } from '../plan/query/analysis';
import type { HostPlan } from '../plan/query/steps';
import { filesReachedFrom } from '../project/entry-points';
import type { Role } from '../project/role';

/** The role's task files and templates that its entry point never gets to. Whatever a plan meets or a reached file names may be reached. */
export function unreachedFiles({ setup }: Analysis, role: Role, plans: readonly HostPlan[]): ReadonlySet<string> {
  const reached = new Set(filesReachedFrom(role, setup.tasksFrom));
  const rendered = new Set<string>();
  for (const { steps } of plans) {
    for (const { task, module, runs } of steps) {
      reached.add(task.node.file.path);
      for (const source of module === 'template' ? runs.map(({ args }) => args?.get('src')) : [])
        if (typeof source === 'string') rendered.add(baseName(source));
    }
  }
  const unreached = new Set([
    ...role.files('tasks').filter((path) => !reached.has(path)),
    ...role.templateFiles.filter((path) => !rendered.has(baseName(path))),
  ]);
  const others = [...role.yamlFiles, ...role.templateFiles].filter((path) => !unreached.has(path));
  for (const path of others) {
    const text = role.project.read(path)?.text ?? '';
    for (const named of unreached) if (text.includes(baseName(named)) && unreached.delete(named)) others.push(named);
  }
  return unreached;
}
