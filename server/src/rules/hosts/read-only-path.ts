import { normalizePath } from '../../base/paths';
import { hostTraits } from '../../catalog/host-traits';
import type { Host } from '../../catalog/hosts';
import { str } from '../../jinja/python';
import { COMMAND_MODULES } from '../../plan/query/steps';
import { isNoLog } from '../../plan/query/scope';
import type { Visit } from '../engine/context';
import type { Rule } from '../engine/rule';
import { onClaimed } from './claims';
import { skipFix } from './guard-fix';
import { reportAt, stepsBefore, textOfTask } from './reach';
import { pathsWrittenBy } from './written-paths';

/** By module, the options that name what it writes. */
const WRITERS = new Map([
  ...['copy', 'template', 'get_url', 'unarchive', 'assemble', 'git', 'uri'].map((module): [string, string[]] => [module, ['dest']]),
  ...['file', 'lineinfile', 'blockinfile', 'replace', 'ini_file'].map((module): [string, string[]] => [
    module,
    ['path', 'dest', 'name', 'destfile'],
  ]),
]);

/** Asking for a folder that is there already writes nothing. */
const STOCK_FOLDER =
  /^\/(usr\/?)?(local\/?)?(s?bin|lib(64|exec)?|share|src|include|lib\/systemd(\/system)?|lib\/(modules|udev|udev\/rules|tmpfiles|sysctl)(\.d)?)?$/;

function isReadOnly(host: Host, path: string): boolean {
  if (!/^\/(usr|s?bin|lib|lib64)(\/|$)/.test(path) || path.startsWith('/usr/share/oem')) return false;
  // Elsewhere /usr/local is a link into /var, or a volume of its own.
  return /^(Flatcar|Coreos)$/.test(String(host.facts.distribution)) || !/^\/usr\/local(\/|$)/.test(path);
}

function writtenPath({ plan, step, run }: Visit): [option: string, path: string] | undefined {
  const { args, delegate } = run;
  const byCommand = pathsWrittenBy(step, run).find((path) => path.startsWith('/') && isReadOnly(plan.host, normalizePath(path)));
  if (byCommand !== undefined) return ['cmd', byCommand];
  const option = WRITERS.get(step.module)?.find((name) => args?.has(name));
  const value = option === undefined ? undefined : args?.get(option);
  if (option === undefined || typeof value !== 'string' || !value.startsWith('/') || delegate !== undefined) return undefined;
  const [path, state] = [normalizePath(value), str(args?.get('state') ?? '')];
  if (!isReadOnly(plan.host, path) || state === 'absent') return undefined;
  if (step.module === 'file' && (state === 'directory' ? STOCK_FOLDER.test(path) : !/^(link|hard|touch)$/.test(state))) return undefined;
  return [option, path];
}

export const readOnlyPath: Rule = {
  id: 'read-only-path',
  manual: {
    summary: 'A task that writes below `/usr` on a host where that is read-only.',
    why:
      'Flatcar mounts all of `/usr` read-only, `/usr/local` included. ostree hosts do the same, except for `/usr/local`. `/bin`, `/sbin` and ' +
      '`/lib` are links into `/usr`. Put programs in `/opt/bin` on Flatcar and in `/usr/local/bin` on ostree hosts, and units and settings below `/etc`.',
    falseAlarms: 'A host that has a writable file system mounted there, or that has the very same file already.',
    bad: `
      - name: Install the health check
        copy:
          dest: /usr/local/bin/health
          content: uptime`,
    good: `
      - name: Install the health check
        copy:
          dest: "{{ '/opt/bin' if ansible_facts.os_family == 'Flatcar' else '/usr/local/bin' }}/health"
          content: uptime`,
    scenario: { hosts: ['debian-12', 'flatcar'] },
  },
  check(context) {
    for (const visit of context.visitsTo(...WRITERS.keys(), ...COMMAND_MODULES)) {
      const { plan, step, run } = visit;
      const [option, path] = (hostTraits(plan.host).readOnlyUsr.value ? writtenPath(visit) : undefined) ?? [];
      if (option === undefined || path === undefined) continue;
      if (
        [...stepsBefore(plan, step), step].some((each) =>
          /usroverlay|admin unlock|remount|fstype\W+overlay|-t overlay/.test(textOfTask(each)),
        )
      )
        continue;
      const better = /\/s?bin(\/|$)/.test(path) ? (plan.host.ostree ? '/usr/local/bin' : '/opt/bin') : '/etc, /opt or /var';
      const what = isNoLog(run.scope) ? `its \`${option}\`` : `\`${path}\``;
      reportAt(context, visit, {
        key: better,
        location: step.task.arguments.get(option)?.location ?? step.task.moduleLocation,
        severity: onClaimed(context, plan.host, 'os_family', 'warning'),
        message: (hosts) => `Fails on ${hosts}: ${what} is on the read-only /usr. Write to ${better} there.`,
        fixes: (all) => skipFix(context, all),
      });
    }
  },
};
