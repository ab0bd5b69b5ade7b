import * as vscode from 'vscode';
import { LanguageClient, State, TransportKind } from 'vscode-languageclient/node';
import { underlineHints } from './hint-underline';
import { registerPanel } from './panel';
import { PinnedHost } from './pinned-host';
import { askBeforeRefactoring } from './refactorings';
import { registerTesting } from './testing';
import { registerPreview } from './preview';
import { registerSystems } from './systems';
import { registerIndexes } from './indexes';

const SECTION = 'rolecast';

/** Red Hat's extension gives role files the id `ansible`; without it they are `yaml`, and templates have no id of their own. */
const DOCUMENTS = [
  ...['yaml', 'ansible', 'jinja', 'ansible-jinja'].map((language) => ({ scheme: 'file', language })),
  ...['**/*.j2', '**/templates/**', '**/.rolecast.yml', '**/ansible.cfg', '**/{group_vars,host_vars}/**'].map((pattern) => ({
    scheme: 'file',
    pattern,
  })),
  ...['yaml', 'ansible'].map((language) => ({ scheme: 'untitled', language })),
];
const NEVER_ANSIBLE = /\/(\.git|node_modules)\//;

/** What `activate` hands to other extensions and to the tests. */
export interface RolecastApi {
  client: LanguageClient;
  pinnedHost: PinnedHost;
}

let running: LanguageClient | undefined;

function settings(): unknown {
  return vscode.workspace.getConfiguration().get(SECTION);
}

function createClient(context: vscode.ExtensionContext): LanguageClient {
  const outputChannel = vscode.window.createOutputChannel('Rolecast', { log: true });
  // VS Code does not show a log that is still empty.
  outputChannel.info(`Rolecast ${context.extension.packageJSON.version}`);
  context.subscriptions.push(outputChannel);
  return new LanguageClient(
    SECTION,
    'Rolecast',
    { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
    {
      documentSelector: DOCUMENTS,
      initializationOptions: settings,
      outputChannel,
      middleware: {
        // After `name:`, bare words in the editor's font would pass for the key's value.
        provideInlayHints: async (document, range, token, next) =>
          (await next(document, range, token))?.map((hint) =>
            Object.assign(hint, typeof hint.label === 'string' ? { label: ` → ${hint.label}` } : {}),
          ),
        workspace: { didChangeWatchedFile: (event, next) => (NEVER_ANSIBLE.test(event.uri) ? Promise.resolve() : next(event)) },
      },
    },
  );
}

export async function activate(context: vscode.ExtensionContext): Promise<RolecastApi> {
  const client = createClient(context);
  running = client;
  askBeforeRefactoring(client);
  const pinnedHost = new PinnedHost(client, context);
  context.subscriptions.push(
    vscode.commands.registerCommand('rolecast.restartServer', () => (client.state === State.Running ? client.restart() : client.start())),
    vscode.commands.registerCommand('rolecast.showLog', () => client.outputChannel.show()),
    ...underlineHints(),
    registerTesting(client),
    registerIndexes(client, context.globalState, pinnedHost.onDidPlan),
    registerPreview(client),
    registerSystems(client, pinnedHost.onDidPlan),
  );
  await client.start();
  registerPanel(context, client);
  return { pinnedHost, client };
}

export async function deactivate(): Promise<void> {
  if (running?.isRunning()) await running.stop();
}
