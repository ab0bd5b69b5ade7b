import { createConnection } from 'vscode-languageserver/node';
import { diskFileSystem } from '../project/disk-file-system';
import { serve } from './serve';

// The transport is the one that the command line names: `--node-ipc` from the extension, or `--stdio`.
serve(createConnection(), diskFileSystem);
