import type { NameKind } from '../../catalog/names/lookup';
import { isPlaybook } from '../../model/playbook';
import { FREE_FORM } from '../../model/task-action';
import type { Surroundings } from '../surroundings';
import { handlerProposals, pathProposals, playbookProposals, roleProposals, varsFileProposals } from './files';
import { groupsOf } from './members';
import { choiceProposals, optionProposals } from './module-options';
import { actingHosts, nameProposals, takesPackages } from './package-names';
import type { Proposal, Suggestion } from './suggestion';
import { taskSnippets } from './task-snippets';
import { placeKeys, placeValues, wordOf, type YamlSpot } from './yaml-spot';

const TASK_LISTS = /^(block|rescue|always|(pre_|post_)?tasks|handlers)$/;
const NAMED_BY_MODULE = new Map<string, NameKind>([
  ['service', 'service'],
  ['systemd', 'service'],
  ['sysvinit', 'service'],
]);

function optionValues(around: Surroundings, option: string, typed: string): Proposal[] {
  const kind =
    takesPackages(around) && !/^(pip|snap|flatpak)$/.test(around.module)
      ? 'package'
      : option === 'name'
        ? NAMED_BY_MODULE.get(around.module)
        : undefined;
  return kind
    ? nameProposals(around, kind, actingHosts(around), typed)
    : (pathProposals(around, option) ?? choiceProposals(around, option));
}

/** In `module: name=value ...`, or a module's free-form text. */
function inKeyValues(around: Surroundings, spot: YamlSpot): Suggestion[] {
  const { span, option, isFirst } = wordOf(spot);
  const typed = spot.typed.slice(span.start, spot.scalar.indexAt(spot.cursor.offset));
  if (option !== undefined) return placeValues(spot, optionValues(around, option, typed), span);
  const files = isFirst ? pathProposals(around, FREE_FORM) : undefined;
  if (files) return placeValues(spot, files);
  return /^(command|shell|raw|script)$/.test(around.module)
    ? []
    : placeValues(
        spot,
        optionProposals(around).map((each) => ({ ...each, text: `${each.label}=` })),
        span,
      );
}

function inTask(around: Surroundings, spot: YamlSpot): Suggestion[] {
  const {
    task,
    keysInOwner: [keyword, option, deeper],
  } = around;
  if (keyword === 'notify') return spot.mayBeValue ? placeValues(spot, handlerProposals(around)) : [];
  if (!task || deeper !== undefined) return [];
  if (keyword !== task.module && keyword !== 'args')
    return spot.isItem && takesPackages(around) ? placeValues(spot, optionValues(around, '', spot.typed)) : [];
  if (option !== undefined)
    return spot.mayBeValue && !spot.typed.includes(' ')
      ? placeValues(spot, optionValues(around, option, spot.typed), spot.typed.includes(',') ? wordOf(spot).span : undefined)
      : [];
  return spot.mayBeKey ? placeKeys(spot, optionProposals(around)) : spot.cursor.onKey ? [] : inKeyValues(around, spot);
}

/** In plays, and in the `dependencies` of a role. */
function inPlay(around: Surroundings, spot: YamlSpot): Suggestion[] {
  const {
    cursor: { keys },
    setup: { project, role },
  } = around;
  const path = keys.join('.');
  if (!spot.mayBeValue) return [];
  if (/^(roles|dependencies)(\.(role|name))?$/.test(path))
    return spot.isItem || keys.length > 1 ? placeValues(spot, roleProposals(project, role)) : [];
  if (path === 'vars_files') return placeValues(spot, varsFileProposals(around));
  if (/^(ansible\.builtin\.)?import_playbook$/.test(path)) return placeValues(spot, playbookProposals(around));
  if (path !== 'hosts') return [];
  const index = spot.scalar.indexAt(spot.cursor.offset);
  const [before = '', after = ''] = [
    /[\w.-]*$/.exec(spot.typed.slice(0, index))?.[0],
    /^[\w.-]*/.exec(String(spot.scalar.value).slice(index))?.[0],
  ];
  return placeValues(spot, groupsOf(around, spot.typed, true), { start: index - before.length, end: index + after.length });
}

/** Everything but Jinja in task files, playbooks and `meta`. */
export function completeTasks(around: Surroundings, spot: YamlSpot): Suggestion[] {
  const {
    cursor: { keys, document, file },
    cursor,
  } = around;
  const inTaskList =
    keys.length === 0 ? !isPlaybook(document?.root) && /\/(tasks|handlers)\//.test(file.path) : TASK_LISTS.test(keys.at(-1) ?? '');
  if (inTaskList && spot.isItem && spot.mayBeKey)
    return taskSnippets(around).map((each) => ({ ...each, text: each.text ?? '', span: cursor.toCurrent(spot.scalar) }));
  return cursor.owner ? inTask(around, spot) : inPlay(around, spot);
}
