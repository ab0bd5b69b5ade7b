import { groupBy } from '../../base/cache';
import { hasPythonLibrary } from '../../catalog/host-traits';
import type { PythonLibrary } from '../../catalog/modules';
import { distroPackageFor } from '../../catalog/names/lookup';
import { yamlPaths } from '../../project/project';
import type { RuleContext, Visit } from '../engine/context';
import type { Fix, Related, Severity } from '../engine/rule';
import { addPackageTask } from '../fixes/package-task';
import { together } from '../fixes/task-edits';
import { usesSystemPython } from '../visits/pip';
import { codeList } from '../wording';
import { reportAt } from './reach';
import { installerIn, isBare, isInstalledBefore, isProvided } from './requirements';

/** What brings a library, where its own name does not say so. Model-labelled. */
const BROUGHT_BY = new Map([
  ['yaml', /yaml|kubernetes|openshift|ansible|docker-compose|cloud-init/i],
  ['kubernetes', /py.*(kubernetes|openshift)|^(kubernetes|openshift)([<>=]|$)/i],
  ['docker', /py.*docker|^docker(-py|-compose)?([<>=]|$)/i],
  ['requests', /requests|py.*docker|^docker(-py|-compose)?([<>=]|$)|cloud-init/i],
  ['pymysql', /py.*(mysql|mariadb)|mysql.*py|mysqlclient$|mysqldb/i],
  ['psycopg2', /psycopg|patroni|barman/i],
  ['cryptography', /cryptography|pyopenssl|paramiko|ansible|certbot/i],
  ['libvirt', /py.*libvirt|libvirt.*py|virt-?(inst|manager)/i],
  ['debian', /py.*debian/],
  ['seobject', /policycoreutils.*py|py.*policycoreutils|setroubleshoot|-selinux$/i],
  ['semanage', /semanage|policycoreutils.*py|py.*policycoreutils|setroubleshoot/i],
]);

/** These come with what their modules manage. */
const TAKEN_FOR_GRANTED = new Set(['selinux', 'firewall']);

/** Most images lack these, though the catalog cannot say which. */
const SELDOM_STOCK = new Set(['passlib', 'seobject', 'debian']);

/** The servers that these libraries talk to. A role that installs one sets its host up from nothing. */
const SERVERS = new Map([
  ['pymysql', /^(mysql|mariadb).*server/i],
  ['psycopg2', /^postgresql[\d-]*(-server)?$/],
  ['docker', /^docker(-ce|\.io)?$/],
  ['libvirt', /^libvirt/],
  ['passlib', /^(nginx|apache2|httpd)$/],
]);

/** A deployment's machines have a history: another of its playbooks may have installed the package. */
function mayComeFromAnotherRun({ setup, project, documents }: RuleContext, pattern: RegExp): boolean {
  const others = setup.fleet.isDeployment ? yamlPaths(project).filter((path) => !documents.some(({ file }) => file.path === path)) : [];
  return others.some((path) => (project.read(path)?.text.match(/\bpy[\w.-]+|\bpsycopg[\w-]*/gi) ?? []).some((name) => pattern.test(name)));
}

/** Undefined where the host may well have the library. */
function judge(
  context: RuleContext,
  visit: Visit,
  { module: library }: PythonLibrary,
): { severity: Severity; related: Related[] } | undefined {
  const { plan } = visit;
  const stock = hasPythonLibrary(plan.host, library)?.value;
  const pattern = BROUGHT_BY.get(library) ?? new RegExp(library, 'i');
  if (plan.host.real || stock === true || (stock === undefined && TAKEN_FOR_GRANTED.has(library)) || isProvided(visit, pattern))
    return undefined;
  const installer =
    installerIn([plan], pattern) ??
    installerIn(
      context.plans.filter(({ host }) => host.id !== plan.host.id),
      pattern,
    );
  const message = installer && plan.steps.includes(installer) ? 'It is installed only here, later.' : 'Other hosts get it here.';
  const related = installer ? [{ location: installer.task.node, message }] : [];
  if (library === 'debian' && (plan.host.facts.distribution === 'Ubuntu' || visit.run.args?.has('install_python_debian'))) return undefined;
  const server = SERVERS.get(library);
  const startsFromNothing = server !== undefined && isInstalledBefore(visit, server) && !mayComeFromAnotherRun(context, pattern);
  const isStrong = installer !== undefined || isBare(plan.host) || startsFromNothing;
  if (isStrong) return { severity: 'warning', related };
  return stock === false || SELDOM_STOCK.has(library) ? { severity: 'hint', related } : undefined;
}

function packageFor({ plan: { host } }: Visit, library: PythonLibrary): string | undefined {
  return host.ostree ? undefined : distroPackageFor(library.pip, host)[0];
}

/** A task for each name that the library has. */
function installFix(context: RuleContext, all: readonly Visit[], library: PythonLibrary): Fix[] {
  const groups = [...groupBy(all, (visit) => packageFor(visit, library))];
  const edits = together(
    ...groups.map(([name, visits]) =>
      name === undefined ? undefined : addPackageTask(context, visits, { title: `Install ${name}`, name }),
    ),
  );
  return edits ? [{ title: `Install ${library.pip} first`, safe: false, edits }] : [];
}

export function checkLibrary(context: RuleContext, visit: Visit, library: PythonLibrary): void {
  const { plan, step } = visit;
  const { host } = plan;
  const verdict = usesSystemPython(visit) || isBare(host) ? judge(context, visit, library) : undefined;
  if (!verdict) return;
  const outcome = verdict.severity === 'hint' || hasPythonLibrary(host, library.module) === undefined ? 'May fail' : 'Fails';
  const need = `\`${step.module}\` needs ${library.pip || library.module} in the host’s Python, and no earlier task installs it there`;
  const packages = (all: readonly Visit[]): string =>
    codeList(
      all.flatMap((each) => packageFor(each, library) ?? []),
      'or',
    );
  reportAt(context, visit, {
    key: `${library.module} ${verdict.severity} ${outcome}`,
    location: step.task.moduleLocation,
    related: verdict.related,
    severity: verdict.severity,
    message: (hosts, all) => `${outcome} on ${hosts}: ${need}. Install ${packages(all) || 'it'} first.`,
    fixes: (all) => installFix(context, all, library),
  });
}
