/** The places where a project names a module or a plugin: tasks, Jinja and ansible.cfg. */
import { perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Plugin } from '../../catalog/module-specs';
import type { ExpressionSite } from '../../model/expressions';
import { playsOf } from '../../model/playbook';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { textOf } from '../../model/values';
import type { YamlMap } from '../../yaml/nodes';
import type { RuleContext } from '../engine/rule';
import { pluginCallsIn } from '../expressions/plugin-calls';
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

function inConfig({ project }: RuleContext): Mention[] {
  return (project.ansibleConfig?.entries ?? []).flatMap(({ section, key, value, location }) => {
    const kind = SETTINGS.get(`${section} ${key}`);
    return kind === undefined ? [] : (value.match(/[\w.]+/g) ?? []).map((written) => ({ kind, written, location }));
  });
}

function inKeywords(node: YamlMap): Mention[] {
  return ['connection', 'become_method', 'strategy'].flatMap((keyword) => {
    const location = node.get(keyword);
    return location ? [{ kind: keyword.replace('_method', ''), written: textOf(location) ?? '', location }] : [];
  });
}

const inTask = perObject(({ module, moduleLocation, loop, node }: Task): Mention[] => [
  // `yum` lives on as another name for `dnf`.
  ...(builtinName(module) === 'yum' ? [] : [{ kind: 'module', written: module, location: moduleLocation }]),
  ...(loop?.lookup === undefined ? [] : [{ kind: 'lookup', written: loop.lookup, location: loop.node }]),
  ...inKeywords(node),
]);

/** `unknown-plugin` judges the short names of filters and tests. */
const inSite = (site: ExpressionSite): Mention[] =>
  pluginCallsIn(site)
    .filter(({ kind, name }) => kind === 'lookup' || name.includes('.'))
    .map(({ expr, kind, name, span }): Mention => ({ kind, written: name, location: expr.locate(span) }));

/** Those that are deprecated, removed or yet to come in the releases that the project is checked for. */
export const outdatedPlugins = perObject((context: RuleContext): readonly PluginUse[] => {
  const ofPlays = context.role
    ? []
    : context.files.flatMap(({ document }) => playsOf(document?.root).flatMap(({ node }) => inKeywords(node)));
  const mentions = [...inConfig(context), ...wantedTasks(context).flatMap(inTask), ...context.sites.find(inSite), ...ofPlays];
  return mentions.flatMap((mention) => {
    const plugin = pluginCalled(context, mention.kind, mention.written);
    return plugin && plugin.stage !== 'current' ? [{ ...mention, plugin }] : [];
  });
});
