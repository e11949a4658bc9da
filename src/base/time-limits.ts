/**
 * How long actions and the gate wait for a program, in milliseconds. Unless its comment says otherwise, a wait ends as
 * soon as the thing has happened, so these cost time only when something is wrong.
 */
export const timeLimits = {
  // Windows
  activation: 3000,
  windowState: 2500,
  windowPlace: 1000,
  /** Always waited, where no event marks the end of the animation with which a denied window leaves. */
  windowAnimation: 500,
  /** A launcher that has ended may have left a child, or asked a running instance, to open the window. */
  windowAfterExit: 2500,
  /** For a new window without a title bar to expose the controls that tell it from a splash screen. */
  firstElements: 2000,

  /** On Windows, for another process to close a file that is to be replaced. */
  fileInUse: 1000,

  // Reaching a target
  /** For an element that keeps moving. */
  reach: 3000,
  /** A program reports a pop-up's items before it is on screen, and GTK 4 takes it off again to resize it. */
  popupOpening: 1500,
  popupClosing: 1000,
  tooltipClosing: 700,
  scrollIntoView: 1500,
  scrollStart: 700,
  scrollEnd: 2000,
  /** Always waited: two frames, since no event marks the end of a smooth scroll. */
  scrollFrames: 35,
  /** For the highlight in a pop-up list to follow the arrow keys. */
  highlight: 1500,
  /** For an item to light up under the pointer. */
  hover: 300,
  /** Once a program has been slower than this to answer, the window at the point is looked up again. */
  freshAim: 20,
  /** For a drag that was told to stop, to learn whether it would drop into a password field. */
  stoppedDrop: 40,

  // Menus and drop-downs
  /** A menu is on screen a moment before its program reports it. */
  firstMenuItem: 2000,
  menuItems: 3000,
  /** A menu may fill in steps. */
  lateMenuItem: 400,
  dialogAfterMenu: 1500,

  // Focus, typing and reading back
  focus: 1500,
  /** Always waited: a browser reports a move of focus this much later, and no event says that none is coming. */
  focusLag: 150,
  /** For a stalled page to say where Tab or Enter has put the focus. */
  stalledFocus: 3000,
  selectAll: 300,
  selection: 1500,
  paste: 5000,
  typedText: 1000,
  /** For one key to show in its field. */
  keyEffect: 2000,
  /** Always waited: two frames, in which a page's timers deal with a key. No event marks their end. */
  pageTimers: 35,
  /** For a page in which text has not arrived yet, or only its beginning. */
  stalledPage: 8000,
  value: 2000,

  // Dialogs
  /** A dialog is on screen a moment before its program reports it. */
  dialogButtons: 1000,
  dismissal: 3000,
  pathField: 3000,
  /** For Nautilus to open a folder, which may be on a network. */
  chooserFolder: 10_000,
  acceptEnabled: 3000,
  firstAccept: 1000,
  laterAccept: 2000,
  fileDialogClosing: 5000,
  /** A context menu may still be on its way to the screen. */
  contextMenu: 1000,

  // The owner and their profiles
  notification: 1500,
  /** For a server to tell the control page of its desktops, before it is shown as not answering. */
  listingDesktops: 2000,
  /** A live view is pinged this often, and dropped if it has not answered by the next time. */
  silentViewer: 15_000,
  /** For the programs of a desktop with a profile to write it out and end. */
  savingProfile: 8000,

  // Observing an action's effect
  /** For an answer that the action can do without, from a program that may be busy or frozen. */
  bestEffort: 500,
  /** For reading a dialog or a menu that the action has opened. */
  newContent: 3000,
  firstChange: 400,
  /** In place of `firstChange`, for a program that shows by its answers that it is idle. */
  firstChangeWhenIdle: 100,
  /** Always waited: this long without a change ends the observation. */
  calm: 60,
  observation: 1000,

  // Running a flow
  /** For a step's window and target, and again for its effect, unless it has a `timeoutMs`. */
  step: 15_000,
  optionalStep: 2000,
  /** Two things that fit may be one that is being replaced. */
  passingTwin: 1000,
  /** A read of a window that is older than this is not used to find a target. */
  freshRead: 2000,
  /** For a report it may take OCR, to find typed text. */
  failurePicture: 20_000,
  /** What `run_flow` keeps of its call's time, to answer in, and to finish an action in. */
  flowAnswer: 5000,
  flowAction: 20_000,
} as const;
