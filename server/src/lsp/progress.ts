import type { Server } from './server';

const PATIENCE_MILLISECONDS = 700;

/** Shows the client's progress indicator while `work` lasts, if it lasts long. */
export async function withProgress<T>(server: Server, message: string, work: Promise<T>): Promise<T> {
  const show = async (): Promise<void> => {
    const progress = await server.connection.window.createWorkDoneProgress();
    progress.begin('Rolecast', undefined, message);
    await Promise.allSettled([work]);
    progress.done();
  };
  const timer = setTimeout(() => server.background('progress', show), PATIENCE_MILLISECONDS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
  }
}
