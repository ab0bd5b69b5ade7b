import type * as lsp from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import { remarkText, testWork, type TestResult } from '../../review/expectations';
import type { ConfigTest } from '../../project/config';
import { projectFor, type Project } from '../../project/project';
import { cancelled } from '../cancellation';
import { rangeOf } from '../convert';
import type { Server } from '../server';
import { inSlices } from '../slices';
import { firstFew } from '../../base/words';

export const capabilities: lsp.ServerCapabilities = {};

export interface TestJson {
  /** It stays the same while other tests come and go. */
  readonly id: string;
  readonly name: string;
  readonly path: string;
  readonly range: lsp.Range;
}

export interface TestMessageJson {
  readonly kind: 'failed' | 'undecided' | 'error' | 'note';
  readonly message: string;
  /** The expectation. */
  readonly location: lsp.Location;
  readonly cause?: lsp.Location | undefined;
}

export interface TestResultJson {
  readonly status: TestResult['status'];
  readonly messages: readonly TestMessageJson[];
}

const MAX_HOSTS = 6;

type Params = { uri?: unknown; id?: unknown } | undefined;

function projectOf(server: Server, params: Params): Project | undefined {
  if (typeof params?.uri !== 'string') throw new InputError('The request takes the "uri" of a .rolecast.yml.');
  const path = server.convert.path(params.uri);
  const project = path === undefined ? undefined : projectFor(server.workspace, path);
  return project?.configPath === path ? project : undefined;
}

function testsById(project: Project | undefined): Map<string, ConfigTest> {
  const seen = new Map<string, number>();
  return new Map(
    (project?.config.tests ?? []).map((test) => {
      seen.set(test.name, (seen.get(test.name) ?? 0) + 1);
      return [`${test.name}#${seen.get(test.name)}`, test];
    }),
  );
}

/** Plans fall back on the last good version of a half-typed file. A test must not pass on that. */
function halfTyped(server: Server): TestMessageJson[] {
  const { workspace } = server;
  return server.documents.paths
    .filter((path) => /\.ya?ml$/.test(path))
    .flatMap((path) => {
      const document = workspace.document(path);
      if (!document || document === workspace.goodDocument(path)) return [];
      const [problem = { start: 0, end: 0, message: 'An expression in it is incomplete.' }] = document.problems;
      return [
        {
          kind: 'error',
          message: `The unsaved text cannot be read. ${problem.message}`,
          location: server.convert.location({ file: document.file, ...problem }),
        },
      ];
    });
}

async function run(server: Server, params: Params, token: lsp.CancellationToken): Promise<TestResultJson | undefined> {
  // An edit in the meantime starts it again.
  for (;;) {
    const { generation, convert } = server;
    const project = projectOf(server, params);
    const test = testsById(project).get(String(params?.id));
    if (!project || !test) return undefined;
    const broken = halfTyped(server).filter(({ location }) => project.mayRead(convert.path(location.uri) ?? ''));
    if (broken.length > 0) return { status: 'error', messages: broken };
    const result = (await inSlices(testWork(project, test), () => generation !== server.generation || token.isCancellationRequested))
      ?.value;
    if (token.isCancellationRequested) throw cancelled();
    if (!result) continue;
    const messages = result.remarks.map((remark) => ({
      kind: remark.kind,
      // An editor shows only the start of it, so the reason comes before the hosts.
      message: remarkText({ ...remark, hosts: [] }, result) + (remark.hosts.length > 0 ? `, on ${firstFew(remark.hosts, MAX_HOSTS)}` : ''),
      location: convert.location(remark.claim.location),
      cause: remark.location && convert.location(remark.location),
    }));
    return { status: result.status, messages };
  }
}

/** `rolecast/tests` lists the tests of a `.rolecast.yml`, and `rolecast/runTest` runs one, or gives null if it is gone. */
export function register(server: Server): void {
  server.connection.onRequest(
    'rolecast/tests',
    server.guard('rolecast/tests', (params: Params) =>
      [...testsById(projectOf(server, params))].map(([id, { name, path, node }]): TestJson => ({
        id,
        name,
        path,
        range: rangeOf(node.file, node),
      })),
    ),
  );
  server.connection.onRequest(
    'rolecast/runTest',
    server.guard('rolecast/runTest', (params: Params, token) => run(server, params, token)),
  );
}
