// Where windows are, and what they show.
import Cairo from "cairo";
import Clutter from "gi://Clutter";
import Gdk from "gi://Gdk";
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import Meta from "gi://Meta";

import { after } from "./seat.js";

const { WindowType: Type } = Meta;
const MENUS = [Type.DROPDOWN_MENU, Type.POPUP_MENU, Type.COMBO];
const PASSING = [Type.TOOLTIP, Type.DND];
// Input goes through another thread, so the focus is kept a little longer than the daemon asks.
const LINGER_MS = 20;
const LONGEST_SEIZURE_MS = 500;

const four = ({ x, y, width, height }) => [x, y, width, height];
const now = () => global.display.get_current_time_roundtrip();

// From the top down. An actor outlives its window for a while, and to touch that window would crash the shell.
export function stack() {
  const alive = new Set(global.display.list_all_windows());
  return global.get_window_actors().filter((actor) => alive.has(actor.meta_window)).reverse();
}

export function isShowing(window) {
  return global.display.list_all_windows().includes(window) && window.showing_on_its_workspace();
}

// Before any more input, but not within a signal: Mutter does not survive a change of focus inside another.
export function next(action) {
  GLib.idle_add(GLib.PRIORITY_HIGH, () => void action());
}

function find(id) {
  return stack().find((actor) => actor.meta_window.get_id() === id)?.meta_window;
}

function describe({ meta_window: window, visible }, shellHasInput) {
  const type = window.get_window_type();
  const isX11 = window.get_client_type() === Meta.WindowClientType.X11;
  const frame = window.get_frame_rect();
  const focus = global.display.focus_window;
  const popup = window.is_override_redirect() || MENUS.includes(type);
  const shows = window.showing_on_its_workspace() && window.get_workspace()?.active !== false;
  // Until it has drawn, a window has no size.
  if (PASSING.includes(type) || frame.width === 0 || (popup && (shellHasInput || !visible))) return [];
  return {
    id: window.get_id(),
    x11: isX11 ? parseInt(window.get_description(), 16) : 0,
    pid: window.get_pid(),
    title: window.get_title() ?? "",
    area: four(isX11 ? window.frame_rect_to_client_rect(frame) : window.get_buffer_rect()),
    frame: four(frame),
    owner: window.get_transient_for()?.get_id() ?? 0,
    popup,
    visible: popup || shows,
    modal: type === Type.MODAL_DIALOG,
    focused: !shellHasInput && !popup && (window === focus || isMenuOf(focus, window)),
    shell: type === Type.DESKTOP || type === Type.DOCK,
  };
}

function isMenuOf(menu, window) {
  const owner = MENUS.includes(menu?.get_window_type()) && menu.get_transient_for();
  return Boolean(owner) && (owner === window || isMenuOf(owner, window));
}

export class Windows {
  #main;
  // While the focus is seized: the window that keeps it, and the one that is owed it.
  #keeper = null;
  #claimant = null;
  #timer = 0;
  #listener = global.display.connect("notify::focus-window", () => this.#keeper && next(() => this.#keepFocus()));

  constructor(Main) {
    this.#main = Main;
  }

  destroy() {
    this.#letGo();
    global.display.disconnect(this.#listener);
  }

  survey() {
    const shellHasInput = this.#main.modalCount > 0 || this.#main.overview.visible;
    const windows = stack().flatMap((actor) => describe(actor, shellHasInput));
    return { windows, shellHasInput, screen: [0, 0, ...global.display.get_size()] };
  }

  async seize() {
    if (this.#claimant) await after(2 * LINGER_MS);
    this.#keeper = global.display.focus_window;
    this.#letGoIn(LONGEST_SEIZURE_MS);
    return this.survey();
  }

  release() {
    this.#letGoIn(LINGER_MS);
  }

  at(x, y) {
    let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
    while (actor && !(actor instanceof Meta.WindowActor)) actor = actor.get_parent();
    // Until the next frame, a window that has moved would get the click at its old place.
    const place = actor?.meta_window.get_buffer_rect();
    const isInPlace = actor && Math.abs(actor.x - place.x) < 2 && Math.abs(actor.y - place.y) < 2;
    return isInPlace ? actor.meta_window.get_id() : 0;
  }

  activate(id) {
    if (find(id)) this.#main.activateWindow(find(id), now());
  }

  moveWindow(id, dx, dy) {
    const frame = find(id)?.get_frame_rect();
    find(id)?.move_frame(true, frame.x + dx, frame.y + dy);
  }

  close(id) {
    find(id)?.delete(now());
  }

  // Writes that part of the screen to the file as this window alone would fill it, in rows of RGB. A pixbuf is
  // the only way from Cairo's pixels to bytes.
  draw(id, x, y, width, height, file) {
    const output = new Gio.UnixOutputStream({ fd: file, close_fd: true });
    try {
      const image = find(id)?.get_compositor_private().get_image(null);
      if (!image) return false;
      const place = find(id).get_buffer_rect();
      const flat = new Cairo.ImageSurface(Cairo.Format.RGB24, width, height);
      const pen = new Cairo.Context(flat);
      pen.translate(place.x - x, place.y - y);
      pen.scale(place.width / image.getWidth(), place.height / image.getHeight());
      pen.setSourceSurface(image, 0, 0);
      pen.paint();
      pen.$dispose();
      output.write_bytes(Gdk.pixbuf_get_from_surface(flat, 0, 0, width, height).read_pixel_bytes(), null);
      return true;
    } finally {
      output.close(null);
    }
  }

  #keepFocus() {
    const focus = global.display.focus_window;
    if (!this.#keeper || !isShowing(this.#keeper) || !focus || focus.get_pid() === this.#keeper.get_pid()) return;
    this.#claimant = focus;
    this.#keeper.focus(now());
  }

  #letGoIn(milliseconds) {
    if (this.#timer) GLib.source_remove(this.#timer);
    this.#timer = GLib.timeout_add(GLib.PRIORITY_DEFAULT, milliseconds, () => void this.#letGo());
  }

  #letGo() {
    if (this.#timer) GLib.source_remove(this.#timer);
    const claimant = this.#claimant;
    [this.#keeper, this.#claimant, this.#timer] = [null, null, 0];
    if (claimant && isShowing(claimant)) claimant.focus(now());
  }
}
