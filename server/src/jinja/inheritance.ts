import { LIMITS } from '../base/limits';
import type { ImportStatement, IncludeStatement } from './ast';
import { pastLimit, spend } from './budget';
import { stringOf } from './coerce';
import { compile, type Style } from './compile';
import { valueError } from './errors';
import { Namespace } from './objects';
import { fileProgram } from './program';
import { Scope, type Block, type Run } from './run';
import { capture } from './statements';
import { Unknown } from './unknown';
import { Callable, Dict, Undefined, type Value } from './values';

/** A name as Jinja's loader takes it: always below a folder of the search path. Undefined where `..` makes it refuse. */
export function loaderPath(name: string): string | undefined {
  const parts = name.split('/').filter((part) => part !== '' && part !== '.');
  return parts.includes('..') ? undefined : parts.join('/');
}

/** Why the loader cannot find a name on any search path. */
function whyOutOfReach({ resolver }: Run, name: string): string | undefined {
  if (loaderPath(name) === undefined) return 'a name with `..`';
  return resolver.options.pathKind?.(name) ? 'its full path' : undefined;
}

/** Runs another template file. One that cannot be read is unknown: it may be on a search path that only a real run has. */
function runFile(run: Run, node: IncludeStatement | ImportStatement, names: Value, scope: Scope, output: Value[]): void {
  const { resolver, template: outer } = run;
  resolver.markVolatile();
  spend(10);
  const wanted = (Array.isArray(names) ? names : [names]).map(stringOf);
  const template = wanted.map((name) => resolver.options.readTemplate?.(name, run.outermost)).find((found) => found !== undefined);
  if (!template && node.kind !== 'import' && node.ignoreMissing) return;
  const reasons = template ? [] : wanted.map((name) => whyOutOfReach(run, name));
  if (reasons.length > 0 && !reasons.includes(undefined)) {
    run.at = node.template;
    throw valueError(`Jinja finds no template by ${reasons[0]}, but only below \`templates\` or the playbook’s folder`);
  }
  if (!template) throw new Unknown({ kind: 'include', text: `the template ${wanted.join(' or ')}`, absent: wanted });
  if (run.depth > LIMITS.includeDepth) throw pastLimit(`${LIMITS.includeDepth} nested includes`);
  run.template = template;
  run.depth++;
  try {
    run.within(scope, () => fileProgram(template)(run, output));
  } finally {
    run.depth--;
  }
  run.template = outer;
}

export function compileInclude(node: IncludeStatement, style: Style): Block {
  const names = compile(node.template, style);
  return (run, output) => {
    const { blocks } = run;
    if (node.kind === 'include') run.blocks = undefined;
    runFile(run, node, names(run), new Scope(run.scope), output);
    run.blocks = blocks;
  };
}

export function compileImport(node: ImportStatement, style: Style): Block {
  const names = compile(node.template, style);
  return (run) => {
    const module = new Scope(node.withContext ? run.scope : undefined);
    runFile(run, node, names(run), module, []);
    const exported = new Dict(module.own());
    for (const { name, alias } of node.bindings) {
      const value = name === undefined ? new Namespace(exported) : exported.get(name);
      (run.scope ??= new Scope()).set(alias, value === undefined ? new Undefined(alias, { container: exported, key: name }) : value);
    }
  };
}

/** Notes a version of a block, from a template that extends another. */
export function overrideBlock(run: Run, name: string, body: Block): void {
  const { template } = run;
  const versions = (run.blocks ??= new Map()).get(name) ?? [];
  const version: Block = (_, output) => {
    const outer = run.template;
    run.template = template;
    body(run, output);
    run.template = outer;
  };
  run.blocks.set(name, [...versions, version]);
}

export function compileBlock(name: string | undefined, body: Block): Block {
  return (run, output) => {
    const versions = [...((name !== undefined && run.blocks?.get(name)) || []), body];
    const version =
      (at: number): Block =>
      (_, into) => {
        const scope = new Scope(run.scope);
        if (at + 1 < versions.length) scope.set('super', new Callable('super', () => capture(run, version(at + 1))));
        run.within(scope, () => versions[at]?.(run, into));
      };
    version(0)(run, output);
  };
}
