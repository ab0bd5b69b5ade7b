/** Which version of a program a host has once the plan has run. */
import { cached, perObject } from '../../base/cache';
import { isOn, shippedVersion, type Program, type Shipped } from '../../catalog/programs/versions';
import { str } from '../../jinja/python';
import { packageVersion } from '../../package-index/lookup';
import { effectsIn, gapIn, hasEffect, UNKNOWN_PART, type Effect } from '../../plan/query/effects';
import type { HostPlan } from '../../plan/query/steps';
import { installersAmong, textWrittenBy } from '../visits/provided';

export interface Installed extends Shipped {
  /** The plan does not install it, so it may have come from elsewhere. */
  readonly isAssumed: boolean;
}

interface Packaging {
  /** The distributions' packages of it. The groups are a version in the name. */
  readonly stock: RegExp;
  /** What is in the names of repositories, streams and packages that bring another build. */
  readonly others: RegExp;
  /** A folder that is named for the version. */
  readonly folder?: RegExp;
  /** Many hosts have it from its makers. */
  readonly isOftenReplaced?: boolean;
}

/** The programs that are not part of the system itself. Model-labelled. */
const PACKAGING = new Map<Program, Packaging>([
  [
    'nginx',
    { stock: /^nginx(?:-(?:core|light|full|extras))?$/, others: /nginx|openresty|angie|ondrej|sury|getpagespeed/i, isOftenReplaced: true },
  ],
  ['apache', { stock: /^(?:apache2|httpd)$/, others: /apache2|httpd|ondrej|codeit|\bius\b/i }],
  ['dovecot', { stock: /^dovecot(?:-core|-imapd)?$/, others: /dovecot/i }],
  ['bind', { stock: /^bind9?$|^bind(9\.\d+)$/, others: /bind\d|\bisc\b/i }],
  ['haproxy', { stock: /^haproxy$/, others: /haproxy|hapee|\bius\b/i, isOftenReplaced: true }],
  ['openvpn', { stock: /^openvpn$/, others: /openvpn/i }],
  [
    'postgresql',
    {
      stock: /^postgresql(?:-?(1\d))?(?:-server)?$/,
      others: /postgres|pgdg/i,
      folder: /\/(?:postgresql|pgsql)\/(\d+(?:\.\d)?)\//,
      isOftenReplaced: true,
    },
  ],
  [
    'php',
    {
      stock: /^php(?:(\d)\.?(\d))?(?:-php)?(?:-(?:fpm|cli|common))?$/,
      others: /php|remi|ondrej|sury|webtatic|\bius\b/i,
      folder: /\/php\/?(\d)\.?(\d)\//,
      isOftenReplaced: true,
    },
  ],
  ['mariadb', { stock: /^mariadb-server(?:-(\d+\.\d+))?$|^mariadb$/, others: /mariadb|mysql|percona/i, isOftenReplaced: true }],
  ['mysql', { stock: /^mysql-server(?:-(\d\.\d))?$/, others: /mariadb|mysql|percona/i, isOftenReplaced: true }],
]);

function versionIn(match: RegExpExecArray | null | undefined): Installed | undefined {
  const version = match?.slice(1).filter(Boolean).join('.');
  return version ? { version, orLater: false, isMeasured: true, isAssumed: false } : undefined;
}

/** Whether a repository, a module stream or a build from source may bring another version. */
function mayBeReplaced({ log }: HostPlan, { others }: Packaging): boolean {
  const isOther = (name: string): boolean => others.test(name) || name.includes('backports') || name === UNKNOWN_PART;
  const isOtherRepository = (effect: Effect): boolean => {
    const addresses = (effect.run.args?.values() ?? []).flat().filter((value) => typeof value === 'string' && value.includes('://'));
    // The name of a repository's file is the user's choice. Its text tells whose it is.
    const text = effect.name.startsWith('/') && addresses.length === 0 ? (textWrittenBy(effect) ?? UNKNOWN_PART) : effect.name;
    return [text, ...addresses].map(str).some(isOther);
  };
  return (
    gapIn(log) !== undefined ||
    hasEffect(log, 'repository', (effect) => (effect.action === 'add' ? isOtherRepository(effect) : isOther(effect.name))) ||
    hasEffect(log, 'package', ({ name }) => /^@|[/=]/.test(name) && others.test(name)) ||
    hasEffect(log, 'file', ({ name }) => name.startsWith('/etc/dnf/modules.d/')) ||
    hasEffect(log, 'program', ({ words }) => words.includes('module') && words.some(isOther)) ||
    installersAmong(effectsIn(log, 'script'), () => effectsIn(log, 'file')).length > 0
  );
}

/** Debian's `default-mysql-server` is MariaDB, and Ubuntu's is MySQL. */
function installedNames({ log, host }: HostPlan): string[] {
  const names = effectsIn(log, 'package').flatMap(({ action, name, manager }) => (action === 'install' && manager !== 'pip' ? [name] : []));
  return names.map((name) => (name === 'default-mysql-server' ? (isOn(host, 'ubuntu') ? 'mysql-server' : 'mariadb-server') : name));
}

/** The programs that point releases update, and that have no module streams. */
const PACKAGE_NAMES = new Map<Program, string>([
  ['openssh', 'openssh-server'],
  ['sudo', 'sudo'],
  ['chrony', 'chrony'],
  ['postfix', 'postfix'],
  ['container-selinux', 'container-selinux'],
]);

/** An index that the user has fetched is newer than the table. */
function stockVersion({ host, scope }: HostPlan, program: Program): Shipped | undefined {
  const [listed, name] = [shippedVersion(program, host), PACKAGE_NAMES.get(program)];
  const indexed = name === undefined || listed?.isMeasured ? undefined : packageVersion(scope.hostScope.context.setup.project, host, name);
  const version = /^\d+(\.\d+)*/.exec(indexed ?? '')?.[0];
  return version === undefined ? listed : { version, orLater: false, isMeasured: false };
}

function fromPackages(plan: HostPlan, program: Program): Installed | undefined {
  const shipped = stockVersion(plan, program);
  const packaging = PACKAGING.get(program);
  if (program === 'sudo-rs' && shipped && choosesSudo(plan)) return undefined;
  if (!packaging) return shipped && { ...shipped, isAssumed: false };
  const matches = installedNames(plan).flatMap((name) => [packaging.stock.exec(name)].filter((match) => match !== null));
  const named = matches.map(versionIn).filter((each) => each !== undefined);
  if (new Set(named.map(({ version }) => version)).size > 1) return undefined;
  if (named.length > 0) return named[0];
  // Another build has a name of its own, such as `dovecot23` or `nginx-mainline`.
  if (matches.length === 0 && installedNames(plan).some((name) => packaging.others.test(name))) return undefined;
  // Nothing but the package tells MySQL from MariaDB.
  if (!shipped || (matches.length === 0 && (program === 'mysql' || program === 'mariadb')) || mayBeReplaced(plan, packaging))
    return undefined;
  return { ...shipped, isAssumed: matches.length === 0 && packaging.isOftenReplaced === true };
}

/** Whether the plan switches from sudo-rs to the original. */
function choosesSudo({ log }: HostPlan): boolean {
  const isRemoved = hasEffect(log, 'package', ({ action, name }) => action === 'remove' && name === 'sudo-rs');
  return isRemoved || hasEffect(log, 'file', ({ action, name }) => action === 'link' && name === '/usr/bin/sudo');
}

const byProgram = perObject<HostPlan, Map<Program, Installed | undefined>>(() => new Map());

/** `path` is a file that it reads. Undefined where only the host can tell. */
export function installedVersion(plan: HostPlan, program: Program, path = ''): Installed | undefined {
  return versionIn(PACKAGING.get(program)?.folder?.exec(path)) ?? cached(byProgram(plan), program, () => fromPackages(plan, program));
}
