import { diskFileSystem } from '../project/disk-file-system';
import { startServer } from './start';

startServer(diskFileSystem);
