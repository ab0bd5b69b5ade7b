import { fileAndLine } from '../../base/paths';
import { contains } from '../../base/source';
import { wordPattern } from '../../base/words';
import { Template } from '../../jinja/template';
import type { ExpressionSite } from '../../model/expressions';
import { fitsParts, literalParts } from '../../model/name-pattern';
import { builtinName } from '../../model/task-action';
import type { Project } from '../../project/project';
import { filesMentioning } from '../../semantic/files';
import { usesIn } from '../../semantic/jinja-uses';
import { occurrencesIn, occurrencesOf, sitesIn, type Occurrence } from '../../semantic/occurrences';
import type { YamlNode } from '../../yaml/nodes';
import { scalarsOf } from '../../yaml/query';

// What braces print into a condition or into the `var` of a `debug` is evaluated again, so a name in plain text may be a use.

/** The `var` of a `debug`, if this site is that and has braces. */
function shownBy({ owner, template }: ExpressionSite): Template | undefined {
  const shown = owner?.kind === 'task' && builtinName(owner.module) === 'debug' ? owner.args.get('var') : undefined;
  return shown instanceof Template && template.source.includes(shown.source) ? shown : undefined;
}

/** Where the printed text may be written: in the task's loop, and in the variables that the site or the loop reads. */
function sourcesOf(project: Project, site: ExpressionSite): YamlNode[] {
  const loop = site.owner?.kind === 'task' ? site.owner.loop?.node : undefined;
  const ofLoop = loop ? occurrencesIn(project, loop.file).filter((each) => contains(loop, each)) : [];
  const names = new Set([...usesIn(site).names, ...ofLoop].map(({ name }) => name).filter((name) => name !== 'item'));
  return [...(loop ? [loop] : []), ...[...names].flatMap((name) => occurrencesOf(project, name)).flatMap(({ value }) => value ?? [])];
}

export function useInPastedCode(project: Project, name: string, occurrences: readonly Occurrence[]): string | undefined {
  const hasItAsText = (scalar: YamlNode): boolean =>
    [...scalar.file.slice(scalar).matchAll(wordPattern(name))].some(
      ({ index }) =>
        scalar.file.text[scalar.start + index - 1] !== '.' &&
        !occurrences.some(({ file, start }) => file === scalar.file && start === scalar.start + index),
    );
  const mayPrintIt = (site: ExpressionSite): boolean => {
    const shown = shownBy(site);
    if (site.mode !== 'text' || !(site.isCondition || shown)) return false;
    const parts = shown ? literalParts(shown) : [];
    return (parts.join('') !== '' && fitsParts(parts, name)) || sourcesOf(project, site).flatMap(scalarsOf).some(hasItAsText);
  };
  const site = filesMentioning(project, /\b(when|that|until|var) *[:=]|_when:/)
    .flatMap((file) => sitesIn(project, file))
    .find(mayPrintIt);
  return site && `the braces in ${fileAndLine(project.root, site.location)} print an expression, which may name it`;
}
