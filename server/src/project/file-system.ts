export interface FileStat {
  readonly kind: 'file' | 'directory';
  readonly size: number;
}

/** All that the project layer may ask of a disk. Paths are normalized, and nothing throws. */
export interface FileSystem {
  read(path: string): Uint8Array | undefined;
  /** Follows links. Anything but a file or a folder, such as a FIFO or a device, is undefined. */
  stat(path: string): FileStat | undefined;
  /** The names in a folder, sorted. */
  list(path: string): string[];
  /** The path with every link resolved. */
  realPath(path: string): string | undefined;
}
