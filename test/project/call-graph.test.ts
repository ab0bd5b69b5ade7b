import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graphOf } from '../../server/src/project/call-graph';
import { callSitesIn, playsIn, staticCallsIn, type CallSite } from '../../server/src/project/call-sites';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { projectFor } from '../../server/src/project/project';
import { Workspace } from '../../server/src/project/workspace';
import { ROOT } from '../support/project';

const SITE = `${ROOT}/site.yml`;
const EDITED = [
  'roles/a/tasks/main.yml',
  'roles/a/tasks/more.yml',
  'roles/a/handlers/main.yml',
  'roles/b/tasks/main.yml',
  'roles/b/tasks/more.yml',
  'tasks/shared.yml',
].map((path) => `${ROOT}/${path}`);
const TEXTS = [
  '- ping:',
  '- ping:\n- import_tasks: more.yml',
  '- include_tasks: more.yml',
  '- include_tasks: shared.yml',
  '- include_tasks: ../handlers/main.yml',
  '- import_tasks: ../../b/tasks/more.yml',
  '- import_role: { name: c }',
  '- block: [include_role: { name: b }]',
];
const FIXED = { [SITE]: '- { hosts: all, roles: [a, b] }', [`${ROOT}/roles/c/tasks/main.yml`]: '- ping:' };

const open = (texts: Record<string, string>) => new Workspace(new MemoryFileSystem({ ...FIXED, ...texts }), [ROOT]);
const plain = () => Object.fromEntries(EDITED.map((path) => [path, TEXTS[0]!]));

function callsIn(workspace: Workspace) {
  const project = projectFor(workspace, SITE);
  const route = ({ hops }: CallSite) => hops.map(({ item: { node } }) => [node.file.path, node.start, node.file.text]);
  return [[...callSitesIn(project, SITE)], staticCallsIn(project, playsIn(project, SITE)[0]!)].map((sites) => sites.map(route));
}

test('after any edits, the calls are those that a fresh look finds', () => {
  const edit = fc.tuple(fc.constantFrom(...EDITED), fc.constantFrom(...TEXTS));
  fc.assert(
    fc.property(fc.array(edit, { minLength: 4, maxLength: 10 }), (edits) => {
      const texts = plain();
      const workspace = open(texts);
      for (const [path, text] of edits) {
        callsIn(workspace);
        workspace.edit(path, (texts[path] = text));
        expect(callsIn(workspace)).toEqual(callsIn(open(texts)));
      }
    }),
    { seed: 12, numRuns: 150 },
  );
});

test('an edit in a role that calls no other keeps the graph', () => {
  const workspace = open(plain());
  callsIn(workspace);
  const graph = graphOf(projectFor(workspace, SITE));
  workspace.edit(EDITED[0]!, TEXTS[1]!);
  expect(graphOf(projectFor(workspace, SITE))).toBe(graph);
});
