// ansible_os_family == 'Debian'      ->      ansible_facts['os_family'] == 'Debian'
import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import { fileAndLine } from '../../base/paths';
import { applyEdits, touches, type TextEdit } from '../../base/source';
import { FACT_DOCS } from '../../catalog/facts';
import { MAGIC_VARIABLES } from '../../catalog/magic-variables';
import { sitesOf, type ExpressionSite } from '../../model/expressions';
import type { HostPlan } from '../../plan/query/steps';
import { isTestFile } from '../../project/project';
import { replaceInScalar } from '../../yaml/edit';
import type { Cursor } from '../cursor';
import { usesIn, type NameUse } from '../../semantic/jinja-uses';
import { occurrencesOf } from '../../semantic/occurrences';
import type { Place, Proposal, Refactoring } from './refactoring';

const PREFIX = 'ansible_';

interface FactUse extends NameUse {
  readonly site: ExpressionSite;
}

function factsIn(site: ExpressionSite | undefined): FactUse[] {
  // `ansible_local` keeps its prefix inside `ansible_facts`.
  const isFact = (name: string): boolean =>
    name.startsWith(PREFIX) && FACT_DOCS.has(name.slice(PREFIX.length)) && name !== 'ansible_local' && !MAGIC_VARIABLES.has(name);
  return site && site.errors.length === 0
    ? usesIn(site)
        .names.filter(({ name, indirect }) => !indirect && isFact(name))
        .map((use) => ({ ...use, site }))
    : [];
}

function spelling({ name, site }: FactUse): string {
  const [fact, { text }] = [name.slice(PREFIX.length), site.location.file];
  if (/ansible_facts\.(?!get\b)/.test(text) && !text.includes('ansible_facts[')) return `ansible_facts.${fact}`;
  return site.scalar?.style === 'single' ? `ansible_facts["${fact}"]` : `ansible_facts['${fact}']`;
}

function editsIn({ scalar, template }: ExpressionSite, uses: readonly FactUse[]): TextEdit[] {
  const inSource = uses.map((use) => ({ start: use.start, end: use.end, text: spelling(use) }));
  if (!scalar) return inSource;
  const edits = inSource.flatMap((edit) => replaceInScalar(scalar, edit, edit.text));
  const isRewritten = edits.some(({ start, end }) => start === scalar.start && end === scalar.end);
  return isRewritten ? replaceInScalar(scalar, { start: 0, end: template.source.length }, applyEdits(template.source, inSource)) : edits;
}

function propose({ project, cursor }: Place, uses: readonly FactUse[]): Proposal {
  // Setting the variable does not change the fact, so the two would part.
  const overrides = [...new Set(uses.map(({ name }) => name))].flatMap(
    (name) => occurrencesOf(project, name).find(({ access, file }) => access === 'write' && !isTestFile(project, file.path)) ?? [],
  );
  const reason = overrides.map((each) => `${fileAndLine(project.root, each)} sets \`${each.name}\``).join(', ');
  const moved = uses.filter(({ name }) => !overrides.some((each) => each.name === name));
  if (moved.length === 0) throw new InputError(`${reason}, which \`ansible_facts\` would not show.`);
  const verdicts = ({ steps }: HostPlan): string => steps.map(({ verdict }) => verdict).join();
  return {
    edits: [{ path: cursor.file.path, edits: [...groupBy(moved, ({ site }) => site)].flatMap(([site, all]) => editsIn(site, all)) }],
    // Tasks are matched by their titles, and a title may hold the fact.
    allowsTask: ({ title, changedArguments }) => title.includes(PREFIX) && changedArguments.length === 0,
    objection: (before, after) => (verdicts(before) === verdicts(after) ? undefined : 'other tasks would run'),
    note: reason ? `Some facts were left as they are, since ${reason}.` : undefined,
  };
}

const sitesOfFile = ({ document, site }: Cursor): readonly (ExpressionSite | undefined)[] =>
  document?.root ? sitesOf(document.root) : [site];
const factAt = ({ cursor: { site, index } }: Place): FactUse | undefined => factsIn(site).find((use) => touches(use, index));

export const oneFact: Refactoring = {
  id: 'use-ansible-facts',
  kind: 'rewrite',
  offer(place) {
    const use = factAt(place);
    return use && { title: `Use ${spelling(use)}`, propose: () => propose(place, [use]) };
  },
};

export const factsInFile: Refactoring = {
  id: 'use-ansible-facts-in-file',
  kind: 'rewrite',
  offer(place) {
    const uses = factAt(place) ? sitesOfFile(place.cursor).flatMap(factsIn) : [];
    return uses.length > 1 ? { title: 'Use ansible_facts throughout this file', propose: () => propose(place, uses) } : undefined;
  },
};
