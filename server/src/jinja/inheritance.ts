import { LIMITS } from '../base/limits';
import type { ImportStatement, IncludeStatement } from './ast';
import { pastLimit, spend } from './budget';
import { stringOf } from './coerce';
import { compile, type Style } from './compile';
import { Namespace } from './objects';
import { fileProgram } from './program';
import { Scope, type Block, type Run } from './run';
import { capture } from './statements';
import { Unknown } from './unknown';
import { Callable, Dict, Undefined, type Value } from './values';

/** Runs another template file. One that cannot be read is unknown: it may be on a search path that only a real run has. */
function runFile(run: Run, names: Value, scope: Scope, output: Value[], ignoreMissing = false): void {
  const { resolver, template: outer } = run;
  resolver.markVolatile();
  spend(10);
  const wanted = (Array.isArray(names) ? names : [names]).map(stringOf);
  const template = wanted.map((name) => resolver.options.readTemplate?.(name)).find((found) => found !== undefined);
  if (!template && ignoreMissing) return;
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
    runFile(run, names(run), new Scope(run.scope), output, node.ignoreMissing);
    run.blocks = blocks;
  };
}

export function compileImport(node: ImportStatement, style: Style): Block {
  const names = compile(node.template, style);
  return (run) => {
    const module = new Scope(node.withContext ? run.scope : undefined);
    runFile(run, names(run), module, []);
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
