import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { HELP } from '../../server/src/cli/help';
import { RULES } from '../../server/src/rules/registry';
import { rolecastIn } from '../support/on-disk';

const read = (path: string) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
const prose = (path: string) => read(path).replace(/^```[^]*?^```/gm, '');
const PAGES = ['.', 'docs', 'docs/rules', 'examples', 'media/walkthrough'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

/** As GitHub and VS Code make them from headings. */
function anchorsOf(path: string) {
  return [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every relative link leads to a file, and to a heading in it', () => {
  const links = PAGES.flatMap((page) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!\w+:)([^)\s]+)\)/g),
    ].map(([, link]) => ({ page, link: link! })),
  );
  expect(links.length).toBeGreaterThan(RULES.length);
  const broken = links.filter(({ page, link }) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the rules that the page on configuration names exist', () => {
  const named = [...read('docs/configuration.md').matchAll(/^ +([\w-]+): (?:error|warning|hint|off)$/gm)].map(([, id]) => id);
  expect(named).not.toEqual([]);
  expect(RULES.map(({ id }) => id)).toEqual(expect.arrayContaining(named));
});

test('the page on configuration lists every setting', () => {
  const settings = Object.keys(JSON.parse(read('package.json')).contributes.configuration.properties);
  const section = read('docs/configuration.md').split('## Editor settings')[1]!;
  expect(settings.filter((name) => !section.includes(`\`${name.replace('rolecast.', '')}\``))).toEqual([]);
});

async function inExamples(args: string[]) {
  const { stdout, stderr } = await rolecastIn(resolve('examples'), args);
  expect(stderr).toBe('');
  return stdout;
}

test('the manual names every flag of --help', () => {
  const flagsIn = (text: string) => new Set(text.match(/--[a-z][a-z-]*/g));
  const named = flagsIn(
    PAGES.filter((page) => dirname(page) === 'docs')
      .map(read)
      .join(),
  );
  expect([...flagsIn(HELP)].filter((flag) => !named.has(flag))).toEqual([]);
});

test('the page on new releases shows real output', async () => {
  const [, command, shown] = /^\$ rolecast (.*)\n([^]*?)^```/m.exec(read('docs/new-release.md'))!;
  expect((await inExamples(command!.split(' '))).split('\n')).toEqual(expect.arrayContaining(shown!.split('\n')));
});

test("the example's README lists just what a check finds there", async () => {
  const stdout = await inExamples(['check', '.', '--format', 'json']);
  const findings: { file: string; line: number; rule: string }[] = JSON.parse(stdout).findings;
  const listed = [...read('examples/README.md').matchAll(/^\| `(\S+:\d+)` \| \[`(\S+)`\]/gm)].map(([, place, rule]) => `${place} ${rule}`);
  expect(listed.sort()).toEqual(findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort());
});
