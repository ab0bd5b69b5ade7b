import { conditionsOf } from '../../plan/query/steps';
import type { Spot } from '../expressions/spots';
import type { Survey } from '../expressions/survey';

/** Why the group may well not exist. Reads before a comma. */
export function reasonToMiss({ context: { setup, project } }: Survey, group: string): string | undefined {
  const { inventory, scenario, role, callSite } = setup;
  const isMadeByTasks = (): boolean =>
    project.files.some((path) => /\.ya?ml$/.test(path) && /\b(group_by|add_host):/.test(project.read(path)?.text ?? ''));
  if (setup.groups.includes(group)) return undefined;
  if (inventory)
    return inventory.inventory.dynamic || inventory.inventory.groups.has(group) || isMadeByTasks()
      ? undefined
      : `The inventory has no group \`${group}\``;
  return role && !callSite && scenario.groups?.length && !isMadeByTasks() ? `\`${group}\` is not among the groups chosen` : undefined;
}

/** Whether the project shows that its inventories have the group: it takes one of its hosts, has a play for it, or lists it in a sample. */
export function isTakenForGranted({ context: { project, documents } }: Survey, group: string): boolean {
  const name = group.replace(/\W/g, '.');
  const member = new RegExp(`groups(\\.${name}|\\[["']${name}["']\\])(\\[0\\]|\\.0|\\s*\\|\\s*first)`);
  const listed = new RegExp(`^[ -]*hosts: *["']?${name}["']?\\s*$|^\\[${name}(:children)?\\]`, 'm');
  return (
    documents.some(({ file }) => member.test(file.text)) ||
    project.files.some((path) => /\.(ya?ml|ini)$|\/(hosts|inventory)$/.test(path) && listed.test(project.read(path)?.text ?? ''))
  );
}

/** Whether a condition before it, or the same expression, asks if the group exists. */
export function isGuarded(survey: Survey, spot: Spot, group: string): boolean {
  const name = group.replace(/\W/g, '.');
  const guard = new RegExp(
    `${name}["']+\\s+(not\\s+)?in\\s+group(s\\b(?![[.](?!keys))|_names)|groups\\W+(get\\W+)?${name}\\W*(is\\s+(not\\s+)?(un)?defined|\\|\\s*d|,|\\))`,
  );
  const steps = survey.hits(spot, 'evaluated').flatMap(({ step }) => step ?? []);
  return (
    steps.length === 0 ||
    [spot.site.template.source, ...steps.flatMap(conditionsOf).map(({ node }) => node.file.slice(node))].some((text) => guard.test(text))
  );
}
