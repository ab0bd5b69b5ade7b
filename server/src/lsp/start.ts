import { setFlagsFromString } from 'node:v8';
import { createConnection } from 'vscode-languageserver/node';
import type { FileSystem } from '../project/file-system';
import { serve } from './serve';

/** Makes this process the language server, on the transport that its command line names: `--node-ipc` or `--stdio`. */
export function startServer(fileSystem: FileSystem): void {
  // Each edit leaves its plans behind as garbage, and V8 would let the heap grow to four times what is alive before collecting them.
  setFlagsFromString('--heap-growing-percent=90');
  // With its usual budget for inlining, V8's optimiser takes ten seconds to catch up, and slows the first edits down meanwhile.
  setFlagsFromString('--max-inlined-bytecode-size=80');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  serve(createConnection(), fileSystem);
}
