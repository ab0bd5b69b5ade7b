/** The places where a project names a module or a plugin: tasks, Jinja and ansible.cfg. */
import { perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Plugin } from '../../catalog/module-specs';
import { isLookupFunction } from '../../jinja/globals';
import { stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import { playsOf } from '../../model/playbook';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { textOf } from '../../model/values';
import type { YamlMap } from '../../yaml/nodes';
import type { RuleContext } from '../engine/context';
import { finderOf, locationOf } from '../expressions/subexpressions';
import { wantedTasks } from './refusals';
import { pluginCalled } from './releases';

interface Mention {
  readonly kind: string;
  readonly written: string;
  readonly location: Location;
}

export interface PluginUse extends Mention {
  readonly plugin: Plugin;
}

/** By `SECTION KEY`: the kind of plugin that a setting names. */
const SETTINGS = new Map([
  ['defaults stdout_callback', 'callback'],
  ['defaults callbacks_enabled', 'callback'],
  ['defaults fact_caching', 'cache'],
  ['defaults strategy', 'strategy'],
  ['defaults transport', 'connection'],
  ['defaults vars_plugins_enabled', 'vars'],
  ['inventory cache_plugin', 'cache'],
  ['inventory enable_plugins', 'inventory'],
  ['privilege_escalation become_method', 'become'],
]);

const KEYWORDS = new Map([
  ['connection', 'connection'],
  ['become_method', 'become'],
  ['strategy', 'strategy'],
]);

function inConfig({ project }: RuleContext): Mention[] {
  return (project.ansibleConfig?.entries ?? []).flatMap(({ section, key, value, location }) => {
    const kind = SETTINGS.get(`${section} ${key}`);
    return kind === undefined ? [] : (value.match(/[\w.]+/g) ?? []).map((written) => ({ kind, written, location }));
  });
}

function inKeywords(node: YamlMap, mentions: Mention[]): void {
  for (const [keyword, kind] of KEYWORDS) {
    const location = node.get(keyword);
    if (location) mentions.push({ kind, written: textOf(location) ?? '', location });
  }
}

function inTask({ module, moduleLocation, loop, node }: Task): Mention[] {
  // `yum` lives on as another name for `dnf`.
  const mentions = builtinName(module) === 'yum' ? [] : [{ kind: 'module', written: module, location: moduleLocation }];
  if (loop?.lookup !== undefined) mentions.push({ kind: 'lookup', written: loop.lookup, location: loop.node });
  inKeywords(node, mentions);
  return mentions;
}

const callsIn = finderOf(['filter', 'test', 'call']);

const inSite = perObject((site: ExpressionSite) =>
  callsIn(site).flatMap((expr): Mention[] => {
    const { node } = expr;
    // `unknown-plugin` judges the short names of filters and tests.
    if (node.kind !== 'call')
      return node.name.includes('.') ? [{ kind: node.kind, written: node.name, location: locationOf(expr, node.nameSpan) }] : [];
    const [name] = node.args;
    const written = node.callee.kind === 'name' && isLookupFunction(node.callee.name) ? stringIn(name) : undefined;
    return name && written !== undefined ? [{ kind: 'lookup', written, location: locationOf(expr, name) }] : [];
  }),
);

/** Those that are deprecated, removed or yet to come in the releases that the project is checked for. */
export const outdatedPlugins = perObject((context: RuleContext): readonly PluginUse[] => {
  const mentions = [...inConfig(context), ...wantedTasks(context).flatMap(inTask), ...context.sites.flatMap(inSite)];
  for (const { document } of context.role ? [] : context.files) for (const play of playsOf(document?.root)) inKeywords(play.node, mentions);
  return mentions.flatMap((mention) => {
    const plugin = pluginCalled(context, mention.kind, mention.written);
    return plugin && plugin.stage !== 'current' ? [{ ...mention, plugin }] : [];
  });
});
