// Runs inside KWin 5.27 and 6. glasshand loads it over D-Bus, and calls `serve` with its own name on the bus.
/* exported serve */
const isKwin6 = Boolean(workspace.windowList);

function rectOf({ x, y, width, height }) {
  return { x: Math.round(x), y: Math.round(y), w: Math.round(width), h: Math.round(height) };
}

/** KWin 5 has no `clientGeometry`. The buffer leaves out KWin's title bar, and the frame the program's own shadow. */
function contentOf({ clientGeometry, frameGeometry: frame, bufferGeometry: buffer }) {
  if (clientGeometry) return rectOf(clientGeometry);
  const [x, y] = [Math.max(frame.x, buffer.x), Math.max(frame.y, buffer.y)];
  const [right, bottom] = [Math.min(frame.right, buffer.right), Math.min(frame.bottom, buffer.bottom)];
  return rectOf({ x, y, width: right - x, height: bottom - y });
}

/** Topmost first. */
function stacked() {
  const all = Array.from(isKwin6 ? workspace.windowList() : workspace.clientList());
  return all.filter((window) => !window.deleted && !window.dndIcon).sort((a, b) => b.stackingOrder - a.stackingOrder);
}

/** From the window's UUID, so that every server has the same number for it. */
function hwndOf(window) {
  return parseInt(String(window.internalId).slice(1, 8), 16) + 1;
}

function find(hwnd) {
  const window = stacked().find((other) => hwndOf(other) === hwnd);
  if (!window) throw Object.assign(new Error(`Window ${hwnd} has closed`), { code: 'not_found' });
  return window;
}

function kindOf(window) {
  if (window.popupWindow || window.tooltip) return 'popup';
  if (window.specialWindow || !window.managed || window.inputMethod) return 'shell';
  return window.dialog || window.transientFor ? 'dialog' : 'normal';
}

function isHere(window) {
  const onDesktop = isKwin6
    ? Array.from(window.desktops).includes(workspace.currentDesktop)
    : window.desktop === workspace.currentDesktop;
  const activities = Array.from(window.activities || []);
  return (window.onAllDesktops || onDesktop) && (!activities.length || activities.includes(workspace.currentActivity));
}

function fills(window) {
  const [frame, area] = [window.frameGeometry, workspace.clientArea(KWin.MaximizeArea, window)].map(rectOf);
  return window.fullScreen || (frame.w >= area.w && frame.h >= area.h);
}

function describe(window) {
  return {
    hwnd: hwndOf(window),
    uuid: String(window.internalId),
    // KWin adds a number to the second window of a title, which the program's own frame lacks.
    title: window.captionNormal || window.caption.replace(/ <\d+>\u200e$/, ''),
    appId: String(window.resourceClass),
    pid: Math.max(0, window.pid),
    rect: contentOf(window),
    frame: rectOf(window.frameGeometry),
    active: window.active,
    minimized: window.minimized,
    shown: !window.minimized && !window.hidden,
    maximized: fills(window),
    xwayland: /^KWin::X11/.test(String(window)),
    kind: kindOf(window),
    owner: window.transientFor ? hwndOf(window.transientFor) : undefined,
    modal: window.modal,
  };
}

function place(window, { x, y, w, h }) {
  const [frame, content] = [rectOf(window.frameGeometry), contentOf(window)];
  window.frameGeometry = {
    x: x + frame.x - content.x,
    y: y + frame.y - content.y,
    width: w + frame.w - content.w,
    height: h + frame.h - content.h,
  };
}

const methods = {
  ping() {},
  windows: () =>
    stacked()
      .filter((window) => window.minimized || isHere(window))
      .map(describe),
  elsewhere: () =>
    stacked()
      .filter((window) => !window.minimized && !isHere(window))
      .map(describe),
  cursor: () => ({ x: workspace.cursorPos.x, y: workspace.cursorPos.y }),
  activate(hwnd) {
    const window = find(hwnd);
    window.minimized = false;
    workspace[isKwin6 ? 'activeWindow' : 'activeClient'] = window;
  },
  change(hwnd, { action, rect }) {
    const window = find(hwnd);
    if (action === 'close') return window.closeWindow();
    const wasMinimized = window.minimized;
    window.minimized = action === 'minimize';
    if (action === 'minimize' || (action === 'restore' && wasMinimized)) return;
    if (action !== 'maximize') window.fullScreen = false;
    window.setMaximize(action === 'maximize', action === 'maximize');
    if (action === 'place') place(window, rect);
  },
};

function answer({ id, method, args }) {
  try {
    return { id, value: methods[method](...args) };
  } catch (error) {
    return { id, error: { code: error.code || 'internal', message: error.message } };
  }
}

/** A script can only call out. So each call brings the answers so far, and its reply is the next requests. */
function serve(busName, scriptName) {
  // A call that fails has no callback. glasshand replies every 10 s, so this much silence means that it has gone.
  const silence = new QTimer();
  silence.interval = 30000;
  silence.timeout.connect(() =>
    callDBus('org.kde.KWin', '/Scripting', 'org.kde.kwin.Scripting', 'unloadScript', scriptName),
  );
  function exchange(answers) {
    silence.start();
    callDBus(busName, '/', 'glasshand.KWin', 'Exchange', JSON.stringify(answers), (requests) =>
      exchange(JSON.parse(requests).map(answer)),
    );
  }
  exchange([]);
}
