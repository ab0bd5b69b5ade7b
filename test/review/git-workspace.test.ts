import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { likelyRefs, workspaceAtRef } from '../../server/src/git/git-workspace';
import { diskFileSystem } from '../../server/src/project/disk-file-system';
import { Workspace } from '../../server/src/project/workspace';
import { temporaryFolder } from '../support/on-disk';
import { repository } from './support/repository';

const PROJECT = `
  #- roles/web/tasks/main.yml
  - ping:
  #- roles/web/files/naïve name.txt
  old
  #- .gitignore
  vendor/
`;

const at = (top: string, ref = 'HEAD', path = `${top}/roles/web`) => workspaceAtRef(new Workspace(diskFileSystem, [top]), path, ref);

afterEach(() => vi.unstubAllEnvs());

describe('a workspace at a git ref', { timeout: 60_000 }, () => {
  it('has the files of the commit, and leaves the working tree and index alone', async () => {
    const { top, put, remove, git } = repository(PROJECT);
    put('roles/web/tasks/main.yml', '- debug:\n');
    put('roles/web/tasks/staged.yml', '');
    git('add', '-A');
    put('roles/web/tasks/untracked.yml', '');
    remove('roles/web/files');
    const index = readFileSync(`${top}/.git/index`);
    const old = await at(top);
    expect(old.source(`${top}/roles/web/tasks/main.yml`)?.text).toBe('- ping:\n');
    expect(old.source(`${top}/roles/web/files/naïve name.txt`)?.text).toBe('old\n');
    expect(old.list(`${top}/roles/web/tasks`)).toEqual(['main.yml']);
    expect(readFileSync(`${top}/.git/index`)).toEqual(index);
    expect(readFileSync(`${top}/roles/web/tasks/main.yml`, 'utf8')).toBe('- debug:\n');
  });

  it('takes ignored files, installed roles, submodules and the outside from disk, but not a new role', async () => {
    const { top, put, git } = repository(PROJECT);
    git('update-index', '--add', '--cacheinfo', `160000,${git('rev-parse', 'HEAD')},roles/sub`);
    git('commit', '-qm', 'Add a submodule');
    for (const role of ['vendor/a', 'roles/galaxy', 'roles/sub', 'roles/new']) put(`${role}/tasks/main.yml`, '[]');
    put('roles/galaxy/meta/.galaxy_install_info', '');
    const outside = `${temporaryFolder()}/vars.yml`;
    writeFileSync(outside, 'a: 1');
    const old = await at(top);
    expect(old.list(`${top}/roles`)).toEqual(['galaxy', 'sub', 'web']);
    for (const role of ['vendor/a', 'roles/galaxy', 'roles/sub']) expect(old.source(`${top}/${role}/tasks/main.yml`)?.text).toBe('[]');
    expect(old.source(outside)?.text).toBe('a: 1');
    await expect(at(top, 'HEAD', `${top}/vendor/a`)).rejects.toThrow('is not tracked by git');
  });

  it('follows links as they were, from outside too, and survives a cycle', async () => {
    const { top, commit, remove, put } = repository(PROJECT);
    symlinkSync('../roles/web', `${top}/roles/alias`);
    symlinkSync('loop', `${top}/loop`);
    commit();
    remove('roles/alias');
    put('roles/web/tasks/main.yml', 'new');
    const link = `${temporaryFolder()}/link`;
    symlinkSync(top, link);
    const old = await at(link);
    expect(old.source(`${link}/roles/alias/tasks/main.yml`)?.text).toBe('- ping:\n');
    expect(old.realPath(`${link}/roles/alias`)).toBe(`${top}/roles/web`);
    expect(old.kind(`${top}/loop`)).toBeUndefined();
  });

  it.each([
    ['true', '', 'old\r\n'],
    ['input', '', 'old\r\n'],
    ['false', '*.txt eol=crlf', 'old\r\n'],
    ['false', '* text=auto', 'old\r\n'],
    ['false', '', 'old\n'],
    ['true', '*.txt -text', 'old\n'],
  ])('has the line ends of the disk where git would not store them: autocrlf %s, attributes "%s"', async (autocrlf, attributes, text) => {
    const { top, git, put } = repository(PROJECT);
    git('config', 'core.autocrlf', autocrlf);
    put('.gitattributes', attributes);
    put('roles/web/files/naïve name.txt', 'new\r\n');
    const workspace = await at(top);
    expect(workspace.source(`${top}/roles/web/files/naïve name.txt`)?.text).toBe(text);
    expect(workspace.source(`${top}/roles/web/tasks/main.yml`)?.text).toBe('- ping:\n');
  });

  it('leaves the line ends alone where only some lines on disk have CRLF', async () => {
    const { top, git, put } = repository(PROJECT);
    git('config', 'core.autocrlf', 'input');
    put('roles/web/files/naïve name.txt', 'old\npasted\r\n');
    expect((await at(top)).source(`${top}/roles/web/files/naïve name.txt`)?.text).toBe('old\n');
  });

  it('takes tags and searches, and never takes a ref for an option', async () => {
    const { top, git } = repository(PROJECT);
    git('tag', '-am', 'One', 'v1');
    for (const ref of ['v1', ':/The start']) expect((await at(top, ref)).isDirectory(`${top}/roles/web`)).toBe(true);
    for (const ref of [`--output=${top}/made`, '--all', '', 'nope', 'HEAD\nHEAD', 'HEAD:roles'])
      await expect(at(top, ref)).rejects.toThrow('has no commit');
    expect(existsSync(`${top}/made`)).toBe(false);
  });

  it("starts no program that the repository's settings name", async () => {
    const { top, git, put, commit } = repository(PROJECT);
    put('.gitattributes', '* filter=mark diff=mark\n');
    commit();
    for (const key of ['core.fsmonitor', 'core.pager', 'filter.mark.clean', 'filter.mark.smudge', 'diff.mark.textconv'])
      git('config', key, `touch "${top}/ran"; false`);
    put('roles/web/tasks/main.yml', '- pong:\n');
    expect((await at(top)).source(`${top}/roles/web/files/naïve name.txt`)?.text).toBe('old\n');
    await likelyRefs(new Workspace(diskFileSystem), top);
    expect(existsSync(`${top}/ran`)).toBe(false);
    git('ls-files', '--others');
    expect(existsSync(`${top}/ran`), 'plain git does start it').toBe(true);
  });

  it('fetches nothing for a partial or shallow clone, and says what is missing', async () => {
    const { top, git, put, commit } = repository(PROJECT);
    put('roles/web/tasks/main.yml', '- debug:\n');
    commit();
    git('config', 'uploadpack.allowFilter', 'true');
    const [partial, shallow] = [temporaryFolder(), temporaryFolder()];
    git('clone', '-q', '--filter=blob:none', '-c', 'protocol.file.allow=always', pathToFileURL(top).href, partial);
    git('clone', '-q', '--depth=1', pathToFileURL(top).href, shallow);
    const objects = git('-C', partial, 'count-objects', '-v');
    await expect(at(partial, 'HEAD~1')).rejects.toThrow('partial clone lacks files');
    expect(git('-C', partial, 'count-objects', '-v')).toBe(objects);
    await expect(at(shallow, 'HEAD~1')).rejects.toThrow('shallow clone');
  });

  it('says when there is no repository, or no git', async () => {
    const folder = temporaryFolder();
    await expect(at(folder)).rejects.toThrow('is not in a git repository');
    vi.stubEnv('PATH', folder);
    await expect(at(folder)).rejects.toThrow('needs git');
  });

  it('offers the last commits, then the main branch, then the rest', async () => {
    const { top, git, put, commit } = repository(PROJECT);
    git('tag', 'v1');
    git('checkout', '-qb', 'feature');
    put('more', '');
    commit('Add more');
    const refs = await likelyRefs(new Workspace(diskFileSystem), top);
    expect(refs.map(({ ref, description }) => `${ref}: ${description}`)).toEqual([
      'HEAD: Add more',
      'HEAD~1: The start',
      'main: The start',
      'feature: Add more',
      'v1: The start',
    ]);
  });
});
