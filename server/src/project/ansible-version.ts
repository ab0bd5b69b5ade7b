import { joinPath } from '../base/paths';
import { canManage, type Host } from '../catalog/hosts';
import { ANSIBLE_VERSIONS, NEWEST_ANSIBLE, semanticsFor } from '../catalog/semantics';
import type { Project } from './project';

export interface VersionChoice {
  readonly version: string;
  /** What decided it, to show to the user. */
  readonly source: string;
}

const UNSTATED: VersionChoice = { version: NEWEST_ANSIBLE, source: 'the newest' };

/** The `ansible` package of major version N holds ansible-core 2.(N + 7). */
const PACKAGE_TO_CORE = 7;

/** The newest known version that a list of constraints allows. They are compared by release line, since patch releases share semantics. */
function newestAllowed(constraints: string, isPackage: boolean): string | undefined {
  const limits = [...constraints.matchAll(/(===?|~=|<=|<|>=|>)\s*(\d+)(?:\.(\d+))?(?:\.(\d+))?/g)].map(
    ([, operator, major, minor, patch]) => {
      const line = isPackage && Number(major) > 2 ? Number(major) + PACKAGE_TO_CORE : Number(major) > 2 ? Infinity : Number(minor ?? 0);
      const isFirstOfLine = !Number(patch) && (!isPackage || !Number(minor));
      if (operator === '~=' && !isPackage && patch === undefined) return Infinity;
      return operator?.startsWith('>') ? Infinity : operator === '<' && isFirstOfLine ? line - 1 : line;
    },
  );
  if (limits.length === 0) return undefined;
  return ANSIBLE_VERSIONS.findLast((version) => Number(version.slice(2)) <= Math.min(...limits)) ?? ANSIBLE_VERSIONS[0];
}

/** The newest ansible-core that the project's own files allow. */
export function requiredAnsible(project: Project): VersionChoice {
  const textOf = (name: string): string => project.read(joinPath(project.root, name))?.text ?? '';
  const runtime = /^requires_ansible:(.*)$/m.exec(textOf('meta/runtime.yml'))?.[1];
  const [, core, pin] = /^ansible([-_]core)?\s*([=<>~][^#;\n]*)/m.exec(textOf('requirements.txt')) ?? [];
  const choices = [
    { version: runtime && newestAllowed(runtime, false), source: 'meta/runtime.yml' },
    { version: pin && newestAllowed(pin, !core), source: 'requirements.txt' },
  ].flatMap(({ version, source }) => (version ? [{ version, source }] : []));
  return choices.sort((a, b) => a.version.localeCompare(b.version))[0] ?? UNSTATED;
}

/** If a project names no version and the newest can manage none of the hosts that it claims, its users must be running an older one. */
export function ansibleFor(project: Project, claimed: readonly Host[]): VersionChoice {
  const required = requiredAnsible(project);
  const managesAny = (version: string): boolean => claimed.some((host) => canManage(host, semanticsFor(version)));
  const version = required === UNSTATED ? ANSIBLE_VERSIONS.findLast(managesAny) : undefined;
  return version === undefined || version === required.version ? required : { version, source: 'the newest that can manage its hosts' };
}
