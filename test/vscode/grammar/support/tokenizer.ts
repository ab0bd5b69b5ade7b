// Tokenizes with the TextMate engine and the YAML grammar of the VS Code that the other tests run.
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fromRoot, readJson } from '../../../../scripts/lib/project.mjs';
import { codeServer } from '../../../../scripts/tools.mjs';

export interface Token {
  line: number;
  text: string;
  scopes: string[];
}
export type Tokenizer = (source: string) => Token[];

interface Contribution {
  scopeName: string;
  path: string;
  injectTo?: string[];
}

const VSCODE = join(realpathSync(codeServer()), '../../share/code-server/lib/vscode');
const requireFromVscode = createRequire(join(VSCODE, 'package.json'));

function grammarsOf(extension: string): Contribution[] {
  const { grammars } = readJson(join(extension, 'package.json')).contributes;
  return grammars.map((grammar: Contribution) => ({ ...grammar, path: join(extension, grammar.path) }));
}

/** A tokenizer for the root `scope`, as VS Code would make it with these extension folders installed. */
export async function tokenizer(scope: string, extensions: string[]): Promise<Tokenizer> {
  const textmate = requireFromVscode('vscode-textmate');
  const oniguruma = requireFromVscode('vscode-oniguruma');
  await oniguruma.loadWASM(readFileSync(requireFromVscode.resolve('vscode-oniguruma/release/onig.wasm')));
  const grammars = [join(VSCODE, 'extensions/yaml'), ...extensions.map((folder) => fromRoot(folder))].flatMap(grammarsOf);
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    getInjections: (root: string) => grammars.filter(({ injectTo }) => injectTo?.includes(root)).map(({ scopeName }) => scopeName),
    loadGrammar: async (name: string) => {
      const path = grammars.find(({ scopeName }) => scopeName === name)?.path;
      return path && textmate.parseRawGrammar(readFileSync(path, 'utf8'), path);
    },
  }).loadGrammar(scope);

  return (source) => {
    let state = textmate.INITIAL;
    return source.split('\n').flatMap((text, line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(text, state);
      state = ruleStack;
      return tokens.map(({ startIndex, endIndex, scopes }: { startIndex: number; endIndex: number; scopes: string[] }) => ({
        line,
        text: text.slice(startIndex, endIndex),
        scopes,
      }));
    });
  };
}
