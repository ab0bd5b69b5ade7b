import type { Location } from '../../base/source';
import { CORE, removedSetting, stageAt, type Life } from '../../catalog/module-specs';
import type { Task } from '../../model/tasks';
import type { Fix, Rule, RuleContext } from '../engine/rule';
import { replaceWith } from '../fixes/fix';
import { reportFailure } from '../visits/report';
import { outdatedPlugins, type PluginUse } from './plugin-uses';
import { actingSteps, refusedArguments, stopsThePlay, wantedTasks, type RefusedArgument } from './refusals';
import { releaseOf, severityOfRemoval, wantsDeprecations, wordRelease, type Release } from './releases';
import { successorOf } from './successors';

/** A plugin, option or value that is not current in the release which the project is checked for. */
interface Outdated {
  readonly title: string;
  /** `KIND NAME` for a plugin, `MODULE OPTION` for an option. */
  readonly key: string;
  readonly stage: string;
  readonly life: Life;
  readonly release: Release;
  readonly location: Location;
  readonly argument?: RefusedArgument;
}

function ofPlugin(context: RuleContext, { kind, written, location, plugin: { collection, name, life, stage } }: PluginUse): Outdated {
  const title = `The ${kind}${/^(module|lookup|filter|test)$/.test(kind) ? '' : ' plugin'} \`${written}\``;
  return { title, key: `${kind} ${name}`, stage, life, release: releaseOf(context, collection), location };
}

function ofArgument(argument: RefusedArgument): Outdated {
  const { module, option, value, kind, life, release } = argument.refusal;
  const title = `\`${value === undefined ? option : `${option}: ${value}`}\` of \`${module}\``;
  return { title, key: `${module} ${option}`, stage: kind, life, release, location: argument.location, argument };
}

const outdatedIn = (context: RuleContext): Outdated[] => [
  ...outdatedPlugins(context).map((use) => ofPlugin(context, use)),
  ...refusedArguments(context).map(ofArgument),
];

/** `instead` is the option that it was an alias of. An older release may lack that, so the fix is not safe. */
function renaming({ argument, life: { instead }, location }: Outdated): Fix[] {
  const isKey = argument?.refusal.value === undefined && location.file.slice(location) === argument?.refusal.option;
  return isKey && instead !== undefined && !argument.task.arguments.has(instead)
    ? replaceWith(location, instead, `Use \`${instead}\``)
    : [];
}

function reportRemoved(context: RuleContext, outdated: Outdated): void {
  const { title, key, life, release, location, argument } = outdated;
  const severity = severityOfRemoval(release, life);
  const gone = `${title} was removed in ${wordRelease(release, life.until ?? '')}`;
  const way =
    successorOf(key, life) ?? (!argument ? 'Replace it.' : argument.refusal.value === undefined ? 'Remove it.' : 'Use another value.');
  // Below an error, the version is only assumed.
  const settings = release.product === 'ansible-core' ? '.rolecast.yml' : 'requirements.yml';
  const rest = severity === 'error' ? way : `${way} If you run an older one, name it in \`${settings}\`.`;
  const report = { location, related: release.related, fixes: () => renaming(outdated) };
  if (!argument) context.report({ ...report, severity, message: `${gone}, and Ansible fails on it. ${rest}` });
  else if (argument.visit)
    reportFailure(context, argument.visit, severity, () => `${gone}. ${rest}`, { ...report, key: argument.refusal.option });
  // A task that never acts may be guarded by a test of Ansible's version.
  else if (actingSteps(context, argument.task).length > 0)
    context.report({
      ...report,
      severity: stopsThePlay(context, argument.task) ? severity : 'warning',
      message: `${gone}, so the task fails. ${rest}`,
    });
}

function reportTooNew(context: RuleContext, { title, life, release, location }: Outdated): void {
  const [since, checked] = [wordRelease(release, life.since ?? ''), wordRelease(release, release.version)];
  const message = `${title} came with ${since}, and this project is checked for ${checked}.`;
  context.report({ location, related: release.related, severity: 'warning', message });
}

function checkInclude(context: RuleContext, { module, moduleLocation: location, inclusion }: Task): void {
  const { version, hasBareInclude } = context.setup.semantics;
  if (!inclusion?.variables || hasBareInclude) return;
  const message = `ansible-core ${version} refuses \`include\`, which was removed in 2.16. Use \`include_tasks\` or \`import_tasks\`.`;
  const successor = module.replace(/include$/, inclusion.dynamic ? 'include_tasks' : 'import_tasks');
  const fixes = inclusion.variables.size === 0 ? replaceWith(location, successor, `Use \`${successor}\``) : [];
  context.report({ location, severity: 'error', message, fixes });
}

function checkSettings(context: RuleContext): void {
  const entries = context.project.ansibleConfig?.entries ?? [];
  for (const { section, key, location } of entries) {
    const life = removedSetting(section, key);
    const release = releaseOf(context, CORE);
    if (!life || stageAt(life, release.version) !== 'removed') continue;
    if (entries.some((other) => `${other.section} ${other.key}` === life.instead)) continue;
    const [newSection, newKey] = life.instead?.split(' ') ?? [];
    const way = newKey === undefined ? '' : ` Write \`${newKey}\`${newSection === section ? '' : ` under \`[${newSection ?? ''}]\``}.`;
    const message = `\`${key}\` has had no effect since ${wordRelease(release, life.until ?? '')}.${way}`;
    context.report({ location, severity: newKey === undefined ? 'hint' : 'warning', message });
  }
}

export const removedFromAnsible: Rule = {
  id: 'removed-from-ansible',
  manual: {
    summary: 'A module, option, plugin or setting that this version of ansible-core or of its collection does not have.',
    why:
      'Ansible fails on a removed module, option or plugin, also where `ansible.cfg` names it, and ignores a removed setting. ' +
      'A collection’s version comes from `requirements.yml` or `galaxy.yml`; without a limit there, it is the one that ships with the ' +
      'project’s Ansible, and the finding is a warning.\n\n' +
      'The fix for `include` writes `import_tasks`, or `include_tasks` where it has a loop or a templated name.',
    falseAlarms: 'A project that is only run with an older version. Name that in `.rolecast.yml` or `requirements.yml`.',
    bad: `
      - include: install.yml
      #- tasks/install.yml
      - stat:
          path: /etc/hosts
          get_md5: false`,
    good: `
      - import_tasks: install.yml
      #- tasks/install.yml
      - stat:
          path: /etc/hosts`,
  },
  check(context) {
    for (const task of wantedTasks(context)) checkInclude(context, task);
    for (const each of outdatedIn(context)) {
      if (each.stage === 'removed') reportRemoved(context, each);
      else if (each.stage === 'not yet' && !each.argument && each.release.isStated) reportTooNew(context, each);
    }
    checkSettings(context);
  },
};

export const deprecatedInAnsible: Rule = {
  id: 'deprecated-in-ansible',
  manual: {
    summary: 'A module, option or plugin that still works, and is to be removed.',
    why: 'It is a hint, once in each file, and only where the project or `--ansible` names a version: use that flag to prepare an upgrade.',
    bad: `
      - git:
          repo: https://git.example.org/app.git
          dest: /srv/app
          gpg_whitelist: []`,
    good: `
      - git:
          repo: https://git.example.org/app.git
          dest: /srv/app
          gpg_allowlist: []`,
    scenario: { ansible: '2.20' },
  },
  check(context) {
    const told = new Set<string>();
    for (const each of outdatedIn(context)) {
      const { title, key, stage, life, release, location } = each;
      const identity = `${location.file.path} ${key}`;
      if (stage !== 'deprecated' || told.has(identity) || !wantsDeprecations(context, release)) continue;
      told.add(identity);
      const fate = life.until === undefined ? `in ${release.product}` : `and is gone from ${wordRelease(release, life.until)}`;
      const message = `${title} is deprecated ${fate}. ${successorOf(key, life) ?? ''}`.trim();
      context.report({ location, severity: 'hint', message, fixes: () => renaming(each) });
    }
  },
};
