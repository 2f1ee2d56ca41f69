const GRACE_MS = 1500;

/** Ends a worker when its parent goes. A statement that cannot be interrupted would block a normal exit. */
export function exitWithParent(cleanUp: () => Promise<void>): void {
  // Ctrl-C reaches the whole process group. The parent decides what it means.
  process.on('SIGINT', () => {});
  const leave = () => {
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), GRACE_MS);
    void cleanUp().finally(() => process.exit(0));
  };
  if (process.connected) process.once('disconnect', leave);
  else leave();
}
