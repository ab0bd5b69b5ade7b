import { hasPythonLibrary } from '../../catalog/host-traits';
import type { Host } from '../../catalog/hosts';
import type { PythonLibrary } from '../../catalog/modules';
import { distroPackageFor } from '../../catalog/names/lookup';
import { hasTemplates } from '../../model/values';
import { isOnController } from '../../plan/query/setup';
import type { RuleContext, Visit } from '../engine/rule';
import { installFix } from '../fixes/package-task';
import { usesSystemPython } from '../visits/pip';
import { installerIn, isGivenElsewhere, isInstalledBefore, mayBeInstalled } from '../visits/provided';
import { reportFailure } from '../visits/report';
import { codeList } from '../wording';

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

function packageFor({ plan: { host } }: Visit, library: PythonLibrary): string | undefined {
  return host.ostree ? undefined : distroPackageFor(library.pip, host)[0];
}

/** Whether the host comes with no Python library at all. */
export const isBare = (host: Host): boolean => hasPythonLibrary(host, 'yaml')?.value === false;

/** Whether the role sets the host up from nothing, with the server that a library talks to. */
function startsFromNothing(visit: Visit, library: string): boolean {
  const server = SERVERS.get(library);
  return server !== undefined && isInstalledBefore(visit, server);
}

function isInstalledElsewhere(context: RuleContext, pattern: RegExp): boolean {
  const inName = new RegExp(`\\b(?=py|psycopg)\\S*?(${pattern.source.replaceAll('.*', '\\S*')})`, 'im');
  return isGivenElsewhere(context, inName);
}

/** The controller has what its user installed along with Ansible. What talks to a cluster mostly runs there. */
function mayRunOnController({ step: { frame } }: Visit, library: string): boolean {
  const { play } = frame;
  return play && !hasTemplates(play.hosts) ? isOnController(play) : library === 'kubernetes';
}

export function checkLibrary(context: RuleContext, visit: Visit, library: PythonLibrary): void {
  const { plan, step, run } = visit;
  const { host } = plan;
  const name = library.module;
  const stock = hasPythonLibrary(host, name)?.value;
  const pattern = BROUGHT_BY.get(name) ?? new RegExp(name, 'i');
  const installsItself = name === 'debian' && (host.facts.distribution === 'Ubuntu' || run.args?.has('install_python_debian'));
  if (host.real || installsItself || (stock ?? TAKEN_FOR_GRANTED.has(name))) return;
  if (!(usesSystemPython(visit) || isBare(host)) || mayBeInstalled(visit, pattern)) return;
  const installer = installerIn([plan, ...context.plans.filter((other) => other.host.id !== host.id)], pattern);
  const isSure = isBare(host) || ((installer !== undefined || startsFromNothing(visit, name)) && !isInstalledElsewhere(context, pattern));
  if (!isSure && stock === undefined && !SELDOM_STOCK.has(name)) return;
  if (!isSure && !installer && (mayRunOnController(visit, name) || isInstalledElsewhere(context, pattern))) return;
  const outcome = isSure && stock === false ? 'Fails' : 'May fail';
  const need = `\`${step.module}\` needs ${library.pip || name} in the host’s Python, and no earlier task installs it there`;
  const packages = (all: readonly Visit[]): string[] => all.flatMap((each) => packageFor(each, library) ?? []);
  const message = installer && plan.steps.includes(installer) ? 'It is installed only here, later.' : 'Other hosts get it here.';
  reportFailure(context, visit, isSure ? 'warning' : 'hint', (all) => `${need}. Install ${codeList(packages(all), 'or') || 'it'} first`, {
    key: `${name} ${isSure} ${outcome}`,
    outcome,
    related: installer && [{ location: installer.task.node, message }],
    fixes: (all) => installFix(context, all, library.pip, (each) => packageFor(each, library)),
  });
}
