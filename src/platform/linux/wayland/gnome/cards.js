// The daemon's own windows: keeps the card and the strip on top, and sees who presses on them.
import Clutter from "gi://Clutter";

import { isPhysical, now } from "./seat.js";
import { isShowing, next, stack } from "./windows.js";

const CARD = "Approval needed";
const STRIP = "Agent at work";
const MEMORY_MS = 1000;
const PRESSES = [Clutter.EventType.BUTTON_PRESS, Clutter.EventType.KEY_PRESS, Clutter.EventType.TOUCH_BEGIN];

export class Cards {
  pid = 0;
  #pressed = { physical: -Infinity, synthetic: -Infinity };
  #isCovered = false;
  #wasUncovered = false;
  // The window that had the focus before one of ours.
  #users = global.display.focus_window;
  #listeners = Object.entries({
    "window-created": (_, window) => this.#adopt(window),
    "notify::focus-window": () => this.#giveFocusBack(),
    restacked: () => this.pid && next(() => this.#rise()),
  }).map(([signal, handler]) => global.display.connect(signal, handler));

  destroy() {
    this.#listeners.forEach((listener) => global.display.disconnect(listener));
  }

  // Every request tells the daemon's process.
  hello() {
    return true;
  }

  sawOnlyAPerson() {
    return this.#pressed.physical > now() - MEMORY_MS && this.#pressed.synthetic < now() - MEMORY_MS;
  }

  wasUncovered() {
    const was = this.#wasUncovered;
    this.#wasUncovered = false;
    return was;
  }

  #floats(window) {
    return window?.get_pid() === this.pid && [CARD, STRIP].includes(window.get_title());
  }

  #adopt(window) {
    if (window.get_pid() !== this.pid) return;
    // Extensions are shown no event that goes to an app, but this signal comes while it is being handled.
    window.connect("notify::user-time", () => {
      const event = Clutter.get_current_event();
      if (!PRESSES.includes(event?.type())) return;
      this.#pressed[isPhysical(event.get_source_device()) ? "physical" : "synthetic"] = now();
    });
    window.connect("shown", () => this.#float(window));
  }

  #float(window) {
    if (!this.#floats(window)) return;
    window.make_above();
    window.stick();
    const place = () => {
      if (!isShowing(window)) return;
      const { width, height } = window.get_frame_rect();
      const room = window.get_work_area_current_monitor();
      const top = window.get_title() === STRIP ? 0 : Math.max(0, room.height - height) / 3;
      window.move_frame(true, room.x + (room.width - width) / 2, room.y + top);
    };
    place();
    window.connect("size-changed", place);
  }

  // The shell gives every new window the keyboard. Only the user's click or key may give it to the card.
  #giveFocusBack() {
    const focus = global.display.focus_window;
    if (!this.#floats(focus)) return void (this.#users = focus ?? this.#users);
    const isWanted = focus.get_title() === CARD && Clutter.get_current_event() && focus.is_above();
    if (isWanted) return;
    next(() => {
      const others = stack().map((actor) => actor.meta_window).filter((window) => !window.skip_taskbar);
      const heir = [this.#users, ...others].find((window) => isShowing(window) && !this.#floats(window));
      if (global.display.focus_window === focus) heir?.focus(global.display.get_current_time_roundtrip());
    });
  }

  #rise() {
    const windows = stack().map((actor) => actor.meta_window);
    windows.forEach((window, depth) => {
      if (!this.#floats(window)) return;
      const covers = (other) => other.get_pid() !== this.pid && other.get_frame_rect().overlap(window.get_frame_rect());
      const above = windows.slice(0, depth).filter(covers);
      if (window.get_title() === CARD) {
        if (this.#isCovered && above.length === 0) this.#wasUncovered = true;
        this.#isCovered = above.length > 0;
      }
      if (above.some((other) => other.is_above())) window.raise();
    });
  }
}
