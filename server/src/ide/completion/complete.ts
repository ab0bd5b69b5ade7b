import { contains, touches, type SourceFile } from '../../base/source';
import { projectFor } from '../../project/project';
import type { Workspace } from '../../project/workspace';
import type { Cursor } from '../cursor';
import type { ReadyPlans } from '../ready-plans';
import { isAnsibles, isConfigFile, Surroundings, type Manners } from '../surroundings';
import { completeConfig } from './config';
import { completeJinja } from './jinja';
import { jinjaSpotOf } from './jinja-spot';
import { completePackages } from './package-map';
import { distinct, type Suggestion } from './suggestion';
import { completeTasks } from './tasks';
import { completeVariables } from './variables';
import { yamlSpotOf } from './yaml-spot';
import { completePhrase, mayBeInPhrase } from './phrases';

export const TRIGGER_CHARACTERS = ['.', '|', "'", '"', '[', ' ', '='];

const BEFORE_AN_OPERAND = /([=!<>]=|[<>|]|\{\{|\b(in|is|and|or|not|if|elif)|['"\d],|\s-) $/;

/** The end of the line so far, with the line break before it. */
const lineBefore = ({ text }: SourceFile, offset: number): string =>
  `\n${text.slice(Math.max(0, offset - 120), offset).replace(/^[^]*\n/, '')}`;

/** A quick test of the text alone, since most spaces and dots are typed where there is nothing to offer. */
export function mayOpenAt(file: SourceFile, offset: number, trigger: string | undefined): boolean {
  const before = lineBefore(file, offset);
  return trigger === ' ' ? BEFORE_AN_OPERAND.test(before) || mayBeInPhrase(before.slice(1)) : trigger !== '=' || /\w=$/.test(before);
}

function inPlannedFile(around: Surroundings, trigger: string | undefined): Suggestion[] {
  const jinja = jinjaSpotOf(around);
  const { file, offset } = around.cursor;
  const phrases = jinja ? completePhrase(jinja) : [];
  if (trigger === ' ' && !BEFORE_AN_OPERAND.test(lineBefore(file, offset))) return phrases;
  // A dash opens the list only in a package map, where it spares typing the quotes and braces.
  if (trigger === ' ' && file.text[offset - 2] === '-' && !jinja?.needsBraces) return [];
  if (jinja) return [...phrases, ...completeJinja(jinja, trigger)];
  const spot = yamlSpotOf(around.cursor);
  if (!spot || (trigger !== undefined && trigger !== '=' && spot.typed !== '')) return [];
  return completePackages(around, spot) ?? completeVariables(around, spot) ?? completeTasks(around, spot);
}

/**
 * The best come first. `cursor` is from `typingCursorAt`; `ready` is undefined for a file that no role or playbook holds; `trigger` is
 * the character that was just typed, if that is why the list is asked for.
 */
export function complete(
  workspace: Workspace,
  cursor: Cursor,
  ready: ReadyPlans | undefined,
  manners: Manners,
  trigger?: string,
): Suggestion[] {
  const { file, offset } = cursor;
  if (!mayOpenAt(file, offset, trigger)) return [];
  const spot = isConfigFile(file.path) ? yamlSpotOf(cursor) : undefined;
  const isPlanned = ready !== undefined && ready.plans.length > 0 && isAnsibles(ready, file.path);
  const all = spot
    ? completeConfig(projectFor(workspace, file.path), spot)
    : isPlanned
      ? inPlannedFile(new Surroundings(cursor, ready, manners), trigger)
      : [];
  // The protocol takes only a range on the cursor's line.
  const line = file.lineSpan(file.positionAt(offset).line);
  return distinct(all.filter(({ span }) => contains(line, span) && touches(span, offset)));
}
