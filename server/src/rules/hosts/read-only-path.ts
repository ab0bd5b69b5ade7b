import { isInside, normalizePath } from '../../base/paths';
import { hostTraits } from '../../catalog/host-traits';
import type { Host } from '../../catalog/hosts';
import { effectsIn, effectsOf } from '../../plan/query/effects';
import { isNoLog } from '../../plan/query/scope';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Rule, Visit } from '../engine/rule';
import { PATH_KEYS, placeOfArgument, WRITERS } from '../visits/arguments';
import { isGuardedScript } from '../visits/commands';
import { wantedVisits } from '../visits/peers';
import { reportFailure } from '../visits/report';

const PATH_MODULES = [...WRITERS, ...COMMAND_MODULES, 'get_url', 'unarchive', 'assemble', 'git', 'uri', 'file'];
/** Asking for a folder that is there already writes nothing. */
const STOCK_FOLDER =
  /^\/(usr\/?)?(local\/?)?(s?bin|lib(64|exec)?|share|src|include|lib\/systemd(\/system)?|lib\/(modules|udev|udev\/rules|tmpfiles|sysctl)(\.d)?)?$/;

function isReadOnly(host: Host, path: string): boolean {
  if (!/^\/(usr|s?bin|lib|lib64)(\/|$)/.test(path) || path.startsWith('/usr/share/oem')) return false;
  // Elsewhere /usr/local is a link into /var, or a volume of its own.
  return /^(Flatcar|Coreos)$/.test(String(host.facts.distribution)) || !/^\/usr\/local(\/|$)/.test(path);
}

function writtenPath(visit: Visit): string | undefined {
  const { plan, step, run } = visit;
  if (!run.args || isGuardedScript(visit)) return undefined;
  return effectsOf(step)
    .filter((effect) => effect.run === run && effect.kind === 'file' && effect.action !== 'remove' && effect.action !== 'attributes')
    .map(({ action, name }) => ({ action, path: normalizePath(name) }))
    .find(({ action, path }) => isReadOnly(plan.host, path) && !(action === 'directory' && STOCK_FOLDER.test(path)))?.path;
}

/** Whether this task or an earlier one mounts something over the path, or unlocks an ostree host's /usr. */
function isMadeWritable({ plan, step }: Visit, path: string): boolean {
  const programs = plan.host.ostree ? effectsIn(step.before, 'program') : [];
  return [...effectsIn(step.before, 'mount'), ...programs, ...effectsOf(step)].some((effect) =>
    effect.kind === 'program'
      ? effect.words.some((word) => word === 'usroverlay' || word === 'usr-overlay' || (effect.name === 'ostree' && word === 'unlock'))
      : effect.kind === 'mount' && (effect.name === '/usr' || isInside(effect.name, path)),
  );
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
    for (const visit of wantedVisits(context, ...PATH_MODULES)) {
      const { plan, step, run } = visit;
      const path = hostTraits(plan.host).readOnlyUsr.value ? writtenPath(visit) : undefined;
      if (path === undefined || isMadeWritable(visit, path)) continue;
      const option = PATH_KEYS.find((name) => run.args?.has(name)) ?? 'cmd';
      const better = /\/s?bin(\/|$)/.test(path) ? (plan.host.ostree ? '/usr/local/bin' : '/opt/bin') : '/etc, /opt or /var';
      // The path may be only a part of a `no_log` argument, which the masking would not know.
      const what = isNoLog(run.scope) ? `its \`${option}\`` : `\`${path}\``;
      const why = (): string => `${what} is on the read-only /usr. Write to ${better} there`;
      reportFailure(context, visit, 'warning', why, { key: better, location: placeOfArgument(step, option), skip: { isLastResort: true } });
    }
  },
};
