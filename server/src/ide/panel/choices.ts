import { InputError } from '../../base/errors';
import { SourceFile } from '../../base/source';
import { rawValue } from '../../model/values';
import { tableOf, type Definition } from '../../model/variables';
import type { Scenario } from '../../plan/query/setup';
import type { YamlNode } from '../../yaml/nodes';
import { parseYaml } from '../../yaml/parse';
import type { Choices } from './messages';

export function parseValue(name: string, text: string): YamlNode | undefined {
  const {
    root,
    problems: [problem],
  } = parseYaml(new SourceFile('', text));
  if (problem) throw new InputError(`The value of ${name} is not valid YAML: ${problem.message}`);
  return root;
}

function definitionOf([name, text]: readonly [string, string]): Definition {
  const root = parseValue(name, text);
  return { name, value: root ? rawValue(root) : '' };
}

/** Throws an `InputError` if a value is not YAML. */
export function scenarioOf({ vars, assume, ...rest }: Choices): Scenario {
  return { ...rest, vars: vars && tableOf(vars.map(definitionOf)), assume: assume && new Map(assume) };
}
