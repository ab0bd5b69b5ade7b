import { createConnection } from 'vscode-languageserver/node';

const connection = createConnection();
connection.onInitialize(() => ({ capabilities: {}, serverInfo: { name: 'rolecast' } }));
connection.listen();
