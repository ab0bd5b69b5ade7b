import { perObject } from '../../base/cache';
import type { PackageAction } from '../../plan/query/steps';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { mayBeOn, packageVisits } from '../visits/arguments';
import { visitsToTask } from '../visits/peers';
import { reportFailure } from '../visits/report';
import { isWanted } from './no-such-package';
import { placeOfPackage } from './origin';

const LIKE_DNF = /^(dnf5?|yum)$/;
const OTHER_MANAGERS = /^(apt|apt-get|zypper|pacman|apk)$/;
/** Some packages have two numbers in their name, such as `postgresql-9.6`, and kernels and libraries may have three. */
const DASHED_VERSION = /^(?!linux-|lib)([a-z][\w.+-]*?)-(\d+\.\d+\.\d[\w.*]*(?:-[\d*][\w.*-]*)?)$/;

/** Hosts share their lists of packages. */
const notPlain = perObject((packages: readonly PackageAction[]) =>
  packages.filter((each) => /[@=.]/.test(each.name) && !each.doubt && isWanted(each)),
);

function goesToDnfToo(context: RuleContext, visit: Visit, spec: string): boolean {
  return visitsToTask(context, visit).some(({ run }) => run.packages?.some(({ name, manager }) => name === spec && LIKE_DNF.test(manager)));
}

/** Why the manager cannot read it, and what to do. */
function complaint(context: RuleContext, visit: Visit, { name, manager: given, byCommand }: PackageAction): string | undefined {
  const isDnf = LIKE_DNF.test(given);
  const manager = isDnf ? 'dnf' : given;
  if (!isDnf && !OTHER_MANAGERS.test(manager)) return undefined;
  const isApt = manager.startsWith('apt');
  if (name.endsWith('.deb') && isApt) return byCommand ? undefined : 'apt takes a file in `deb`, not in `name`. Use `apt` with `deb` there';
  if (name.endsWith('.deb') || (name.endsWith('.rpm') && !isDnf && manager !== 'zypper'))
    return `${manager} cannot install a \`${name.slice(-4)}\` file. Choose the file by the system`;
  if (isDnf) {
    const [, base, version] = /^([\w.+-]+)=(\d\S*)$/.exec(name) ?? [];
    return base && `${manager} does not read \`${name}\` as a version. Write \`${base}-${version ?? ''}\` there`;
  }
  if (name.startsWith('@')) return `${manager} has no groups such as \`${name}\`. Name the packages there`;
  const [, base, version] = isApt ? (DASHED_VERSION.exec(name) ?? []) : [];
  return base && goesToDnfToo(context, visit, name)
    ? `apt does not read \`${name}\` as a version. Write \`${base}=${version ?? ''}*\` there`
    : undefined;
}

export const foreignPackageSpec: Rule = {
  id: 'foreign-package-spec',
  manual: {
    summary: 'A version, group or file that is written for another package manager: `nginx=1.22.1` for dnf, `@Development Tools` for apt.',
    why: '`package` hands names on as they are. apt pins a version with `=`, and dnf with `-`. Only dnf has groups, and each has its own kind of file.',
    bad: `
      - name: Install a fixed version
        package:
          name: nginx=1.22.1*`,
    good: `
      - name: Install a fixed version
        package:
          name: "nginx{{ '=' if ansible_facts.pkg_mgr == 'apt' else '-' }}1.22.1*"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    for (const visit of packageVisits(context)) {
      for (const action of notPlain(visit.run.packages ?? [])) {
        const why = mayBeOn(visit.run, 'skip_broken') ? undefined : complaint(context, visit, action);
        if (why !== undefined)
          reportFailure(context, visit, 'warning', why, { location: placeOfPackage(context, visit, action.name), modelLabelled: true });
      }
    }
  },
};
