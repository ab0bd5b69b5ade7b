import { cached } from '../../base/cache';
import type { Project } from '../../project/project';

const MAX_DOC_LENGTH = 500_000;

function texts(project: Project): { all: { text: string; isProse: boolean }[]; answers: Map<string, boolean> } {
  const paths = project.files.filter((path) => /\.(ya?ml|md|rst|ini|json|py)$|\/(hosts|inventory|README|all)$/.test(path));
  const all = paths.map((path) => ({ text: project.read(path)?.text ?? '', isProse: /\.(md|rst|py)$|README$/.test(path) }));
  return { all: all.filter(({ text }) => text.length < MAX_DOC_LENGTH), answers: new Map() };
}

/** Whether anything in the project sets or documents a variable, if only in a comment or a test. Judged by the text alone. */
export function isNamedInProject(project: Project, name: string): boolean {
  const { all, answers } = project.derive(texts);
  return cached(answers, name, () => {
    const word = name.replace(/\W/g, '.');
    const inProse = new RegExp(`\\b${word}\\b`);
    const asSetting = new RegExp(`\\b${word}["']?(:| ?=(?!=))|(register|_var): *["']?${word}\\b|^\\s*#[^{\\n]*\\b${word}\\b`, 'm');
    return all.some(({ text, isProse }) => text.includes(name) && (isProse ? inProse : asSetting).test(text));
  });
}

/** The number of files, templates aside, in which a name stands. */
export function filesUsing(project: Project, name: string): number {
  const word = new RegExp(`\\b${name.replace(/\W/g, '.')}\\b`);
  return project.derive(texts).all.filter(({ text }) => text.includes(name) && word.test(text)).length;
}
