// Runs inside KWin. It offers no service: it asks the daemon that loaded it for one request after another.
// The daemon puts `daemon`, its address on the bus, and `name`, this script's, in front.

// KWin 6 renamed these.
const isFifth = workspace.windowList === undefined;
const ACTIVE = isFifth ? "activeClient" : "activeWindow";
const activated = isFifth ? workspace.clientActivated : workspace.windowActivated;
const stack = () => Array.from(isFifth ? workspace.clientList() : workspace.stackingOrder)
  .sort((one, other) => other.stackingOrder - one.stackingOrder);

const idOf = (window) => (window ? parseInt(String(window.internalId).replace(/\W/g, "").slice(0, 12), 16) : 0);
const find = (id) => stack().find((window) => idOf(window) === id);
const four = (box) => [box.x, box.y, box.width, box.height];

function timer(milliseconds, action) {
  const made = new QTimer();
  made.interval = milliseconds;
  made.singleShot = true;
  made.timeout.connect(action);
  return made;
}

function isShown(window) {
  const isHere = window.onAllDesktops ||
    (isFifth ? window.desktop === workspace.currentDesktop : window.desktops.includes(workspace.currentDesktop));
  const isInActivity = window.activities.length === 0 || window.activities.includes(workspace.currentActivity);
  return isHere && isInActivity && !window.minimized && !window.hidden;
}

// While the focus is seized: the window that keeps it, and the one that is owed it.
let keeper = 0;
let claimant = 0;
const seizure = timer(500, () => requests.release());

activated.connect((window) => {
  const kept = keeper && find(keeper);
  if (!kept || !window || window.pid === kept.pid || !isShown(kept)) return;
  claimant = idOf(window);
  workspace[ACTIVE] = kept;
});

const requests = {
  // `x11` are the windows that the X server has. KWin 6 does not say which of its own they are.
  survey(...x11) {
    const x11Of = new Map(isFifth ? [] : x11.map((id) => [idOf(workspace.getClient(id)), id]));
    const isListed = (each) => each.managed && !each.deleted && !each.tooltip && !each.dndIcon && each.width > 0;
    const windows = stack().filter(isListed).map((window) => ({
      id: idOf(window),
      x11: window.windowId || x11Of.get(idOf(window)) || 0,
      pid: window.pid,
      // KWin numbers the windows that have one title.
      title: window.caption.replace(/ <\d+>\u200e?$/, ""),
      area: four(window.bufferGeometry),
      frame: four(window.frameGeometry),
      owner: idOf(window.transientFor),
      popup: window.popupWindow,
      visible: isShown(window),
      modal: window.modal,
      focused: window.active,
      shell: window.specialWindow && !window.splash && !window.toolbar,
    }));
    return { windows, shellHasInput: false, screen: four(workspace.virtualScreenGeometry) };
  },

  seize(...x11) {
    keeper = idOf(workspace[ACTIVE]);
    seizure.start();
    return requests.survey(...x11);
  },

  release() {
    const owed = claimant;
    keeper = claimant = 0;
    seizure.stop();
    if (owed) requests.activate(owed);
  },

  activate(id) {
    if (!find(id)) return;
    find(id).minimized = false;
    workspace[ACTIVE] = find(id);
  },

  moveWindow(id, dx, dy) {
    if (!find(id)) return;
    const [x, y, width, height] = four(find(id).frameGeometry);
    find(id).frameGeometry = { x: x + dx, y: y + dy, width, height };
  },

  close: (id) => void (find(id) && find(id).closeWindow()),
  handleOf: (id) => (find(id) ? String(find(id).internalId) : ""),
  pointer: () => [workspace.cursorPos.x, workspace.cursorPos.y],
};

// A call that is not answered ends after 25 s. The daemon loads the script again when it has more to ask.
const lapse = timer(30000, () => callDBus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", "unloadScript", name));

function answer(reply) {
  lapse.start();
  callDBus(daemon, "/", "org.deskgate.Script", "Next", name, JSON.stringify(reply), (text) => {
    try {
      const asked = JSON.parse(text);
      const result = requests[asked.request](...asked.arguments);
      answer({ error: null, result: result === undefined ? null : result });
    } catch (error) {
      answer({ error: String(error) });
    }
  });
}

answer({ error: null, result: null });
