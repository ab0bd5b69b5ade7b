import { dirName, joinPath, relativePath } from '../base/paths';
import { escapeRegExp } from '../base/words';
import { textFact, type Host } from '../catalog/hosts';
import type { HostPlan } from '../plan/query/steps';
import { filesReadBy } from './options/changed-files';
import type { MissingDelta } from './changes';

const RELEASE = ['distribution_version', 'distribution_major_version', 'distribution_release'];
/** `Debian` in a name may be the distribution or the family. */
const READINGS = [
  [...RELEASE, 'distribution', 'os_family'],
  [...RELEASE, 'os_family', 'distribution'],
];

/** `Debian-13.yml` for `Debian-12.yml`: the name with the facts of the new host in place of those of the old. */
function nameOn(name: string, from: Host, to: Host, facts: readonly string[]): string {
  const values = facts.map((fact) => [textFact(from.facts, fact), textFact(to.facts, fact)] as const).filter(([old]) => old !== '');
  const pattern = values.map(([old]) =>
    /^\d/.test(old) ? `(?<![\\d.])${escapeRegExp(old)}(?!\\.?\\d)` : `(?<![a-z])${escapeRegExp(old)}(?![a-z])`,
  );
  return name.replace(new RegExp(pattern.join('|'), 'gi'), (written) => {
    const [old = '', current = written] = values.find(([each]) => each.toLowerCase() === written.toLowerCase()) ?? [];
    return written === old ? current : current.toLowerCase();
  });
}

/** The files that a plan chooses by the old host's release, and that have no counterpart for the new one. */
export function missingFiles(before: HostPlan, after: HostPlan): MissingDelta[] {
  const { project } = after.scope.hostScope.context.setup;
  const stillRead = filesReadBy(after);
  return [...filesReadBy(before)].flatMap((path): MissingDelta[] => {
    const home = project.roleOf(path)?.path ?? dirName(path);
    const names = READINGS.map((facts) => joinPath(home, nameOn(relativePath(home, path), before.host, after.host, facts)));
    const [wanted = path] = names;
    const file = project.read(path);
    if (!file || wanted === path || stillRead.has(path) || names.some((name) => name !== path && project.workspace.kind(name))) return [];
    return [{ kind: 'missing', name: relativePath(project.root, wanted), location: { file, start: 0, end: 0 }, isGone: false }];
  });
}
