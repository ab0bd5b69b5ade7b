import { perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import type { Location } from '../../base/source';
import { repr } from '../../jinja/python';
import { hasTemplates } from '../../model/values';
import { varsOf, type Definition, type VarTable } from '../../model/variables';
import { trailOf } from '../../plan/query/scope';
import type { HostPlan, Step } from '../../plan/query/steps';
import { relocated, type Plans } from '../compare';
import { vaultsIn } from '../residuals/residual';
import { variablesOf } from '../variable-changes';

// Which code a change can affect at all, judged by the words in it. It spares evaluating the rest.

export const writtenText = perObject(({ value, node }: Definition): string => repr(value) + vaultsIn(node));
const wordsIn = perObject((definition: Definition): readonly string[] => writtenText(definition).match(/\w+/g) ?? []);

/** What plays, blocks, includes and calls of roles give to their own tasks. */
function tablesOfCalls({ steps }: HostPlan): Set<VarTable> {
  const ofFrames = [...new Set(steps.map(({ frame }) => frame))].flatMap(({ play, role, vars, params }) => [
    ...(play ? [play.vars] : []),
    ...[vars, params, role?.params ?? [], role?.vars ?? []].flat().map(({ table }) => table),
  ]);
  return new Set([...ofFrames, ...steps.flatMap(({ task }) => (task.inclusion ? task.vars : []))]);
}

/** By name; and, since a later definition may hide them, those of vars files by file and name, and those of calls by name and text. */
function definitionsOf(plan: HostPlan): Map<string, Definition> {
  const { project } = plan.scope.hostScope.context.setup;
  const roles = new Set([...new Set(plan.steps.map(({ frame }) => frame))].flatMap((frame) => frame.roles));
  const files = new Set([
    ...[...roles].flatMap((role) => [...role.entryFiles('defaults'), ...role.entryFiles('vars')]),
    ...plan.steps.flatMap(({ runs }) => runs.flatMap(({ loaded }) => loaded ?? [])),
  ]);
  const definitions = new Map([...variablesOf(plan)].map(([name, { binding }]) => [name, binding.definition]));
  for (const path of files) {
    const place = relocated(plan.scope, path);
    for (const [name, definition] of varsOf(project.load(path)?.root)) definitions.set(`${place} ${name}`, definition);
  }
  for (const table of tablesOfCalls(plan))
    for (const definition of table.values())
      if (definition.node) definitions.set(`${definition.name} ${writtenText(definition)}`, definition);
  for (const { task } of plan.steps) if (task.register) definitions.set(`register ${task.register}`, { name: task.register, value: null });
  return definitions;
}

export class Redefinitions {
  /** The variables that the two versions define differently, and those that are made from them, each with the one that has changed. */
  readonly variables = new Map<string, string>();
  private readonly templated = new Set<Definition>();
  /** Those of changed files that a lookup may read. */
  private readonly fileNames: string[] = [];
  private readonly mentions = perObject(({ file, start, end }: Location): boolean => {
    const text = file.text.slice(start, end);
    return this.fileNames.some((name) => text.includes(name)) || this.variableIn(text) !== undefined;
  });

  constructor(all: readonly Plans[]) {
    for (const { before, after } of all) {
      const [old, current] = [definitionsOf(before), definitionsOf(after)];
      for (const key of new Set([...old.keys(), ...current.keys()])) {
        const [was, is] = [old.get(key), current.get(key)];
        const name = (is ?? was)?.name ?? key;
        if ((was && writtenText(was)) !== (is && writtenText(is))) this.variables.set(name, name);
        if (is && hasTemplates(is.value)) this.templated.add(is);
      }
    }
    this.spread();
  }

  private spread(): void {
    const { variables } = this;
    for (let size = 0; size < variables.size;) {
      size = variables.size;
      for (const definition of this.templated) {
        const word = variables.has(definition.name) ? undefined : wordsIn(definition).find((each) => variables.has(each));
        if (word !== undefined) variables.set(definition.name, variables.get(word) ?? word);
      }
    }
  }

  /** Call it before `mayAffect`. */
  addFiles(paths: readonly string[]): void {
    this.fileNames.push(...new Set(paths.map(baseName)));
    for (const definition of this.templated)
      if (this.fileNames.some((name) => writtenText(definition).includes(name))) this.variables.set(definition.name, definition.name);
    this.spread();
  }

  /** The changed variable behind the first word that names one. */
  variableIn(text: string): string | undefined {
    return this.variables.size === 0 ? undefined : this.variables.get(text.match(/\w+/g)?.find((word) => this.variables.has(word)) ?? '');
  }

  /** False if a task and all that is around it are written alike in both versions, and name nothing that has changed. */
  mayAffect(before: Step, after: Step): boolean {
    const [olds, nodes] = [before, after].map(({ task, frame }) => [task.node, ...trailOf(frame).flatMap(({ node }) => node ?? [])]);
    const isSame = (node: Location, at: number): boolean => node.start === olds?.[at]?.start && node.file.text === olds[at].file.text;
    return (
      after.module === 'template' || olds?.length !== nodes?.length || !nodes?.every((node, at) => isSame(node, at) && !this.mentions(node))
    );
  }
}
