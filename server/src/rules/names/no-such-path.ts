import { baseName, dirName, isInside, resolvePath } from '../../base/paths';
import { conceptOf } from '../../catalog/names/lookup';
import { versionedOwner } from '../../catalog/names/versioned';
import { effectsIn, mayBeNamed, operandsOf, optionValues, UNKNOWN_PART, type Effect } from '../../plan/query/effects';
import { filesOf, type Line } from '../../plan/query/files';
import { sourceOf } from '../../plan/query/sources';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { actingVisitsTo, byArguments, isRemoval, mayBeOn, PATH_KEYS, placeOfArgument, textArgument, WRITERS } from '../visits/arguments';
import { plainCommands } from '../visits/commands';
import { placeOfText, sshdLines } from '../visits/lines';
import { hasEffectUpTo } from '../visits/provided';
import { checkFail2banLog } from './fail2ban-log';
import { reportMissingLater, usesInFiles } from './in-files';
import { isProvided } from './provided';
import { installOr, reportMissing } from './report';
import { needsInCommands, statusOf, usesOf, type Need, type Use } from './uses';

/** `reads`: the path must exist. `writes`: its folder must. `creates`: the task makes the folders too. */
type Access = 'reads' | 'writes' | 'creates';

/** `copy` makes the folders above a folder, but not those above a file. */
function copiesFolder({ step, run }: Pick<Visit, 'step' | 'run'>): boolean {
  const path = sourceOf(step, run)?.path;
  const isInProject = path !== undefined && run.scope.hostScope.context.setup.project.workspace.isDirectory(path);
  return isInProject || ['src', 'dest'].some((key) => textArgument(run, key)?.endsWith('/'));
}

function accessOf(visit: Pick<Visit, 'step' | 'run'>): Access | undefined {
  const { step, run } = visit;
  const { module } = step;
  const state = textArgument(run, 'state');
  if (isRemoval(visit)) return undefined;
  if (module === 'file') {
    if (!state) return run.args?.has('state') ? undefined : 'reads';
    return state === 'directory' ? 'creates' : /^(link|hard|touch)$/.test(state) ? 'writes' : 'reads';
  }
  if (module === 'lineinfile' || module === 'blockinfile') return mayBeOn(run, 'create') ? 'creates' : 'reads';
  if (module === 'ini_file') return run.args?.has('create') && !mayBeOn(run, 'create') ? 'reads' : 'creates';
  if (module === 'copy') return copiesFolder(visit) ? 'creates' : 'writes';
  if (/^(template|get_url|assemble)$/.test(module)) return 'writes';
  return /^(replace|unarchive)$/.test(module) ? 'reads' : undefined;
}

/** The files that a lone command reads or edits. */
function filesRead(program: string, words: readonly string[]): string[] {
  if (!/^(cat|head|tail|e?grep|sed|awk|chmod|chown|chgrp)$/.test(program)) return [];
  return operandsOf(words)
    .slice(/^(cat|head|tail)$/.test(program) ? 0 : 1)
    .filter((word) => /^\/[\w./-]+$/.test(word));
}

function pathsNeeded(visit: Visit): Need[] {
  const { step, run } = visit;
  const of = (...keys: string[]): Need[] => {
    const path = textArgument(run, ...keys);
    return path?.startsWith('/') ? [{ name: path, through: placeOfArgument(step, ...keys) }] : [];
  };
  if (COMMAND_MODULES.has(step.module))
    return [...of('chdir'), ...(plainCommands(visit).length === 1 ? needsInCommands(visit, filesRead) : [])];
  if (step.module === 'slurp' || (step.module === 'fetch' && !run.args?.has('fail_on_missing'))) return of('src', 'path');
  const zone = step.module === 'timezone' ? textArgument(run, 'name') : undefined;
  if (zone !== undefined) return [{ name: `/usr/share/zoneinfo/${zone}`, written: zone, through: placeOfArgument(step, 'name') }];
  if (step.module === 'alternatives') return isRemoval(visit) ? [] : of('path');
  const service = step.module === 'pamd' && !run.args?.has('path') ? textArgument(run, 'name') : undefined;
  if (service !== undefined) return [{ name: `/etc/pam.d/${service}`, written: service, through: placeOfArgument(step, 'name') }];
  const isLink = step.module === 'file' && textArgument(run, 'state') === 'link' && !mayBeOn(run, 'force');
  const isRemote = isLink || (/^(copy|unarchive)$/.test(step.module) && mayBeOn(run, 'remote_src'));
  return [...(accessOf(visit) ? of(...PATH_KEYS) : []), ...(isRemote ? of('src') : [])];
}

/** The program that sshd's settings name for SFTP. */
function sftpServerNeeded(context: RuleContext, visit: Visit): Need[] {
  if (visit.step.module === 'template' && !context.wantsLinesOf(visit.step)) return [];
  return sshdLines(visit).flatMap(({ text }) => {
    const name = /^\s*Subsystem\s+sftp\s+"?(\/[^\s"]+)/i.exec(text)?.[1];
    return name === undefined ? [] : [{ name, through: placeOfText(visit.step) }];
  });
}

function socketNeeded({ step, run }: Visit): Need[] {
  const name = /^mysql_/.test(step.module) ? textArgument(run, 'login_unix_socket') : undefined;
  return name === undefined ? [] : [{ name, through: placeOfArgument(step, 'login_unix_socket') }];
}

/** A server makes its socket where its settings say. */
function isInSettings({ plan, name }: Use): boolean {
  const mayName = ({ text, gaps }: Line): boolean =>
    (text.includes(baseName(name)) && text.includes(dirName(name).replace(/^\/var/, ''))) || (gaps.length > 0 && text.includes('socket'));
  return filesOf(plan).some(({ dest, content }) => dest.endsWith('.cnf') && !baseName(dest).startsWith('.') && content.lines.some(mayName));
}

/** The topmost part of a path that the host lacks. */
function firstMissing({ name, plan, status }: Use): string {
  const isMissing = (folder: string): boolean =>
    status.isOfOtherVersion ? versionedOwner('path', folder) !== undefined : statusOf('path', folder, plan.host).status === 'missing';
  let path = name.replace(/\/+$/, '');
  while (path !== '' && dirName(path) !== path && isMissing(dirName(path))) path = dirName(path);
  return path;
}

function makesPath(missing: string, effect: Effect<'file'>): boolean {
  const target = effect.name.replace(/(?<=.)\/+$/, '');
  if (effect.action === 'remove' || effect.action === 'attributes') return false;
  if (effect.action === 'unpack' && isInside(target, missing)) return true;
  const makesFolders = effect.action === 'directory' || effect.action === 'unpack';
  const access = makesFolders ? 'creates' : (accessOf(effect) ?? (effect.action === 'edit' ? 'reads' : 'writes'));
  if (access === 'reads') return false;
  if (access === 'writes') return target !== UNKNOWN_PART && mayBeNamed({ name: target }, missing);
  return isInside(missing, target) || mayBeNamed({ name: target }, missing) || (effect.step.module === 'copy' && isInside(target, missing));
}

function isPathMade(missing: string, use: Use): boolean {
  return hasEffectUpTo(use, 'file', (effect) => makesPath(missing, effect));
}

/** Whether the host is told to read the path: by a command, or by a file that it gets, as in a unit's `ExecStart=chronyd -f PATH`. */
function isReadByOption({ plan, name }: Use): boolean {
  const commands = effectsIn(plan.log, 'program').flatMap((effect) => (effect.name === 'rm' ? [] : [effect.words]));
  const lines = filesOf(plan).flatMap(({ content }) => content.lines.filter(({ text }) => text.includes(name)));
  const all = [...commands, ...lines.map(({ text }) => text.split(/[\s"']+|(?<!\s-\S*)=/))];
  return all.some((words) => optionValues(words, /^(-[cf]|--conf(ig)?(-?file)?)$/).includes(name));
}

/** As one file of `/etc/pam.d` includes another. */
function isIncluded({ plan, name }: Use): boolean {
  const includes = (dest: string, text: string): boolean => {
    const named = /^[^#]*\b(?:include|substack)\s+"?([^\s";]+)/i.exec(text)?.[1];
    return named !== undefined && resolvePath(dirName(dest), named) === name;
  };
  return filesOf(plan).some(({ dest, content }) => content.lines.some(({ text }) => includes(dest, text)));
}

export const noSuchPath: Rule = {
  id: 'no-such-path',
  manual: {
    summary: 'A file or folder that only another family or release has, such as `/etc/sysconfig` on Debian.',
    why:
      'A task fails if it edits a file that is not there, or writes into a folder that is not. One that writes a program’s settings under ' +
      'another system’s file name succeeds, but nothing reads them. A unit’s `EnvironmentFile`, a web server’s socket of PHP and MySQL’s `login_unix_socket` are checked too, and so is the log that fail2ban needs on Debian 12. A path that an earlier task creates counts as there. So does one with a version in it, such as `/etc/php/8.2`, where the release or a maker’s repository may have that version.\n\n' +
      'The fixes write the host’s own path, or skip the task.',
    falseAlarms: 'Hosts on which something else has created the path, or where the program is told to read it.',
    bad: `
      - name: Set the time servers
        copy:
          content: pool ntp.example.org
          dest: /etc/chrony.conf`,
    good: `
      - name: Set the time servers
        copy:
          content: pool ntp.example.org
          dest: "{{ '/etc/chrony/chrony.conf' if ansible_facts.os_family == 'Debian' else '/etc/chrony.conf' }}"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    checkFail2banLog(context);
    reportMissing(
      context,
      usesOf(context, 'path', (visit) => sftpServerNeeded(context, visit), actingVisitsTo(context, ...WRITERS)),
      (use) =>
        isPathMade(use.name, use)
          ? undefined
          : { outcome: 'Breaks SFTP', lack: `there is no \`${use.name}\``, otherwise: 'use `internal-sftp`' },
    );
    reportMissing(context, usesOf(context, 'path', byArguments(pathsNeeded)), (use) => {
      const missing = firstMissing(use);
      const isWhole = missing === use.name.replace(/\/+$/, '');
      const access = (use.name === textArgument(use.run, ...PATH_KEYS) ? accessOf(use) : undefined) ?? 'reads';
      const fails = access === 'reads' || (access === 'writes' && (!isWhole || use.name.endsWith('/')));
      const isUnread = use.step.module !== 'file' && use.status.instead.length > 0 && conceptOf('path', use.name) !== undefined;
      if (!fails && (!isUnread || isReadByOption(use) || isIncluded(use))) return undefined;
      if (isPathMade(missing, use) || isProvided(context, use, missing)) return undefined;
      if (!fails)
        return {
          outcome: 'Has no effect',
          lack: `nothing reads \`${use.name}\``,
          otherwise: 'skip the task there',
          canDoWithout: true,
          atMost: 'warning',
        };
      return {
        lack: `there is no ${isWhole ? '' : 'folder '}\`${missing}\``,
        ...installOr(context, use, 'create it first, or skip the task there'),
        canDoWithout: false,
      };
    });
    reportMissing(context, usesOf(context, 'path', byArguments(socketNeeded)), (use) =>
      isPathMade(use.name, use) || isProvided(context, use) || isInSettings(use)
        ? undefined
        : { lack: `the server’s socket is not \`${use.name}\``, otherwise: 'name the one that it has there' },
    );
    reportMissingLater(context, usesInFiles(context, 'path'), (use) => {
      const missing = firstMissing(use);
      if (isPathMade(missing, use) || isProvided(context, use, missing)) return undefined;
      return { lack: `there is no \`${use.name}\``, ...installOr(context, use, 'create it, or leave it out there') };
    });
  },
};
