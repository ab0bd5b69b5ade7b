import { perObject } from '../../base/cache';
import { joined } from '../../base/lists';
import { isInside } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { borrowersOf, namesOn } from '../../catalog/names/lookup';
import { toBoolean } from '../../jinja/python';
import { rawValue } from '../../model/values';
import { hasEffect, mayBeNamed, operandsOf, optionValues } from '../../plan/query/effects';
import { expandQuietly, trailOf } from '../../plan/query/scope';
import type { YamlNode } from '../../yaml/nodes';
import type { Rule, Visit } from '../engine/rule';
import { byArguments, isRemoval, ON_THE_CONTROLLER, wordsIn } from '../visits/arguments';
import { effectsUpTo } from '../visits/provided';
import { reportMissingLater, usesInFiles } from './in-files';
import { isProvided } from './provided';
import { reportMissing, type Wording } from './report';
import { needsIn, needsInCommands, usesOf, type Need, type Use } from './uses';

const SETS_OWNER =
  /^(file|copy|template|lineinfile|blockinfile|replace|ini_file|get_url|uri|unarchive|archive|assemble|htpasswd|(openssl|openssh|x509)_\w+)$/;

/** A keyword of the task, or else of the nearest block, import or play that has it. */
function keywordOf({ step }: Visit, key: string): YamlNode | undefined {
  const around = trailOf(step.frame)
    .filter(({ kind }) => kind !== 'include')
    .map(({ node }) => node);
  return [step.task.node, ...around].map((node) => (node?.kind === 'map' ? node.get(key) : undefined)).find(Boolean);
}

const mentionsBecomeUser = perObject(({ text }: SourceFile) => text.includes('become_user'));

function becomeUser(visit: Visit): Need[] {
  const { step, run } = visit;
  if (!mentionsBecomeUser(step.task.node.file) || step.task.inclusion || ON_THE_CONTROLLER.test(step.module)) return [];
  const [user, become] = [keywordOf(visit, 'become_user'), keywordOf(visit, 'become')];
  if (!user || !become || toBoolean(expandQuietly(run.scope, rawValue(become)) ?? false) !== true) return [];
  const name = expandQuietly(run.scope, rawValue(user));
  return typeof name === 'string' ? [{ name, through: user }] : [];
}

function usersNeeded(visit: Visit): Need[] {
  const { step, run } = visit;
  const takesUser = /^(cron|authorized_key)$/.test(step.module) && !run.args?.has('cron_file');
  const key = SETS_OWNER.test(step.module) ? 'owner' : takesUser && 'user';
  const inCommands = needsInCommands(visit, (program, words) =>
    program === 'chown' ? (operandsOf(words)[0]?.split(':').slice(0, 1) ?? []) : [],
  );
  return [...(key && !isRemoval(visit) ? needsIn(visit, key) : []), ...inCommands];
}

function groupsInCommand(program: string, words: readonly string[]): string[] {
  if (program === 'useradd' || program === 'usermod') return wordsIn(optionValues(words, /^(-[a-z]*G|-g|--groups|--gid)$/));
  if (program === 'chown') return operandsOf(words)[0]?.split(':').slice(1) ?? [];
  if (program === 'gpasswd' && words.includes('-a')) return words.slice(-1);
  return program === 'chgrp' ? operandsOf(words).slice(0, 1) : [];
}

function groupsNeeded(visit: Visit): Need[] {
  const { module } = visit.step;
  if (module !== 'user' && !SETS_OWNER.test(module)) return needsInCommands(visit, groupsInCommand);
  return isRemoval(visit) ? [] : [...needsIn(visit, 'group'), ...(module === 'user' ? needsIn(visit, 'groups') : [])];
}

/** `www-data` runs Apache and nginx alike. In its place goes the account of the software that the plan sets up. */
function withFittingAccount(use: Use): Use {
  const { kind, name, status, plan } = use;
  if (status.status !== 'missing') return use;
  const isSetUp = (software: string): boolean =>
    hasEffect(plan.log, 'package', (effect) => effect.action === 'install' && effect.name.startsWith(software)) ||
    hasEffect(plan.log, 'file', (effect) => isInside(`/etc/${software}`, effect.name));
  const software = borrowersOf(kind, name).find(isSetUp);
  const instead = software === undefined ? undefined : namesOn(kind, software, plan.host);
  return instead ? { ...use, status: { ...status, instead } } : use;
}

export const noSuchAccount: Rule = {
  id: 'no-such-account',
  manual: {
    summary: 'A system user or group that has another name on a host, such as `www-data`, `sudo` or `nogroup`.',
    why:
      'A task fails if its `owner`, `group`, `groups` or `become_user` does not exist, and so do `chown` and `usermod`. So does a service, if its unit ' +
      'or the settings of nginx, Apache, PHP-FPM, logrotate or cron name it. An account that an ' +
      'earlier task creates counts as there.\n\nThe fixes write the host’s own name, or skip the task.',
    falseAlarms: 'Hosts on which something else has created the account.',
    bad: `
      - name: Add the operator
        user:
          name: operator1
          groups: sudo`,
    good: `
      - name: Add the operator
        user:
          name: operator1
          groups: "{{ 'wheel' if ansible_facts.os_family == 'RedHat' else 'sudo' }}"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const inArguments = byArguments(usersNeeded);
    const needs = { user: (visit: Visit) => joined(inArguments(visit), becomeUser(visit)), group: byArguments(groupsNeeded) };
    for (const kind of ['user', 'group'] as const) {
      const judge = (use: Use): Wording | undefined => {
        const made = effectsUpTo(use, kind);
        if (made.some((effect) => effect.action === 'add' && mayBeNamed(effect, use.name)) || isProvided(context, use)) return undefined;
        return { lack: `there is no ${kind} \`${use.name}\``, otherwise: 'create it first, or name another' };
      };
      reportMissing(context, usesOf(context, kind, needs[kind]).map(withFittingAccount), judge);
      reportMissingLater(context, usesInFiles(context, kind).map(withFittingAccount), judge);
    }
  },
};
