export interface FileStat {
  readonly kind: 'file' | 'directory';
  readonly size: number;
}

/** The variables of a process. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** All that the project layer may ask of a disk. Paths are normalized, and nothing throws. */
export interface FileSystem {
  /** Those of the process that reads the disk. They say where Ansible and Rolecast keep their files. */
  readonly env?: Environment;
  /** That process's working folder. */
  readonly cwd?: string;
  read(path: string): Uint8Array | undefined;
  /** Follows links. Anything but a file or a folder, such as a FIFO or a device, is undefined. */
  stat(path: string): FileStat | undefined;
  /** The names in a folder, sorted. */
  list(path: string): string[];
  /** Whether a folder is there, but may not be listed. */
  isClosed?(folder: string): boolean;
  /** The path with every link resolved. */
  realPath(path: string): string | undefined;
}
