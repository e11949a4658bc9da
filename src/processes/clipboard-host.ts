/** Each kind of desktop has its own clipboard host, named by the argument after the address. */
const hosts: Record<string, () => Promise<{ serve(): Promise<void> | void }>> = {
  x11: () => import('../platform/x11/clipboard/host.js'),
  wayland: () => import('../platform/wayland/clipboard/host.js'),
  windows: () => import('../platform/windows/pins/host.js'),
};

await (await hosts[process.argv[3]!]!()).serve();
