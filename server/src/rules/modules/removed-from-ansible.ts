import { CORE, removedSetting, stageAt } from '../../catalog/module-specs';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import type { RuleContext } from '../engine/context';
import { atMost, fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { reportAt } from '../hosts/reach';
import { outdatedPlugins, type PluginUse } from './plugin-uses';
import { actingSteps, refusedArguments, stopsThePlay, wantedTasks, type RefusedArgument } from './refusals';
import { releaseOf, severityOfRemoval, wantsDeprecations, wordRelease, type Release } from './releases';
import { successorOf } from './successors';

/** Says how to tell Rolecast of an older version, where it has only assumed a newer one. */
function orNameIt(release: Release, isCertain: boolean): string {
  if (isCertain) return '';
  return ` If you run an older one, name it in \`${release.product === 'ansible-core' ? '.rolecast.yml' : 'requirements.yml'}\`.`;
}

function checkInclude(context: RuleContext, { module, moduleLocation }: Task): void {
  const { semantics } = context.setup;
  if (builtinName(module) !== 'include' || semantics.hasBareInclude) return;
  const { start, end } = moduleLocation;
  const text = `${module}_tasks`;
  context.report({
    location: moduleLocation,
    severity: 'error',
    message: `ansible-core ${semantics.version} refuses to start on \`include\`, which was removed in 2.16. Use \`include_tasks\` or \`import_tasks\`.`,
    fixes: () => [fixIn(moduleLocation, `Use \`${text}\``, false, [{ start, end, text }])],
  });
}

const titleOf = ({ kind, written }: PluginUse): string =>
  `The ${kind}${/^(module|lookup|filter|test)$/.test(kind) ? '' : ' plugin'} \`${written}\``;

function checkPlugin(context: RuleContext, use: PluginUse): void {
  const { collection, name, life, stage } = use.plugin;
  const release = releaseOf(context, collection);
  const { location } = use;
  const { related } = release;
  if (stage === 'not yet' && release.isStated) {
    const checked = wordRelease(release, release.version);
    const message = `${titleOf(use)} came with ${wordRelease(release, life.since ?? '')}, and this project is checked for ${checked}.`;
    context.report({ location, related, severity: 'warning', message });
  }
  if (stage !== 'removed') return;
  const severity = severityOfRemoval(release, life);
  const way = successorOf(`${use.kind} ${name}`, life) ?? 'Replace it.';
  const gone = `${titleOf(use)} was removed in ${wordRelease(release, life.until ?? '')}, and Ansible fails on it.`;
  context.report({ location, related, severity, message: `${gone} ${way}${orNameIt(release, severity === 'error')}` });
}

const optionTitle = ({ refusal: { module, option, value } }: RefusedArgument): string =>
  `\`${value === undefined ? option : `${option}: ${value}`}\` of \`${module}\``;

/** `instead` is the option that it was an alias of. */
function renaming({ task, refusal: { option, value, life }, location }: RefusedArgument): Fix[] {
  const { start, end, file } = location;
  const text = life.instead;
  if (text === undefined || value !== undefined || file.slice(location) !== option || task.arguments.has(text)) return [];
  // An older release may lack the new name.
  return [fixIn(location, `Use \`${text}\``, false, [{ start, end, text }])];
}

function checkOption(context: RuleContext, refused: RefusedArgument): void {
  const { task, refusal, location, visit } = refused;
  const { module, option, life, release } = refusal;
  const severity = severityOfRemoval(release, life);
  const way = successorOf(`${module} ${option}`, life) ?? (refusal.value === undefined ? 'Remove it.' : 'Use another value.');
  const gone = `${optionTitle(refused)} was removed in ${wordRelease(release, life.until ?? '')}`;
  const rest = `${way}${orNameIt(release, severity === 'error')}`;
  const report = { location, related: release.related, fixes: () => renaming(refused) };
  if (visit) reportAt(context, visit, { ...report, key: option, severity, message: (hosts) => `Fails on ${hosts}: ${gone}. ${rest}` });
  // A task that never acts may be guarded by a test of Ansible's version.
  else if (actingSteps(context, task).length > 0)
    context.report({
      ...report,
      severity: atMost(severity, stopsThePlay(context, task) ? 'error' : 'warning'),
      message: `${gone}, so the task fails. ${rest}`,
    });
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
      'The fix for `include` writes `include_tasks`, which does not hand its tags down as `import_tasks` does.',
    falseAlarms: 'A project that is only run with an older version. Name that in `.rolecast.yml` or `requirements.yml`.',
    bad: `
      - include: install.yml
      #- tasks/install.yml
      - stat:
          path: /etc/hosts
          get_md5: false`,
    good: `
      - include_tasks: install.yml
      #- tasks/install.yml
      - stat:
          path: /etc/hosts`,
  },
  check(context) {
    for (const task of wantedTasks(context)) checkInclude(context, task);
    for (const use of outdatedPlugins(context)) checkPlugin(context, use);
    for (const refused of refusedArguments(context)) if (refused.refusal.kind === 'removed') checkOption(context, refused);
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
    const plugins = outdatedPlugins(context)
      .filter(({ plugin }) => plugin.stage === 'deprecated')
      .map((use) => {
        const { collection, name, life } = use.plugin;
        const release = releaseOf(context, collection);
        return { title: titleOf(use), key: `${use.kind} ${name}`, life, release, location: use.location, fixes: undefined };
      });
    const options = refusedArguments(context)
      .filter(({ refusal }) => refusal.kind === 'deprecated')
      .map((refused) => {
        const { module, option, life, release } = refused.refusal;
        return {
          title: optionTitle(refused),
          key: `${module} ${option}`,
          life,
          release,
          location: refused.location,
          fixes: () => renaming(refused),
        };
      });
    const told = new Set<string>();
    for (const { title, key, life, release, location, fixes } of [...plugins, ...options]) {
      const identity = `${location.file.path} ${key}`;
      if (told.has(identity) || !wantsDeprecations(context, release)) continue;
      told.add(identity);
      const fate = life.until === undefined ? `in ${release.product}` : `and is gone from ${wordRelease(release, life.until)}`;
      context.report({
        location,
        severity: 'hint',
        message: `${title} is deprecated ${fate}. ${successorOf(key, life) ?? ''}`.trim(),
        fixes,
      });
    }
  },
};
