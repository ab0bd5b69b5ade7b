import { InputError } from '../base/errors';
import { startServer } from '../lsp/start';
import { parseFlags, type Command } from './command';

/** The process lives on until the client sends `exit` or closes the pipe. */
export const lsp: Command = (args, terminal) => {
  // Some editors add their process id, which the protocol library reads by itself.
  const { values } = parseFlags(args, { stdio: { type: 'boolean' }, clientProcessId: { type: 'string' } });
  if (!values.stdio) throw new InputError('An editor starts the language server, with "rolecast lsp --stdio".');
  startServer(terminal.fileSystem);
  return 0;
};
