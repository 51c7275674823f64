// The keyboard, the pointer and the clipboard.
import Clutter from "gi://Clutter";
import GLib from "gi://GLib";
import Meta from "gi://Meta";

const { ModifierType: Mask, ScrollDirection: Way } = Clutter;
const HELD = Mask.SHIFT_MASK | Mask.CONTROL_MASK | Mask.MOD1_MASK | Mask.MOD4_MASK | Mask.BUTTON1_MASK |
  Mask.BUTTON2_MASK | Mask.BUTTON3_MASK;
// From the kernel's numbers.
const BUTTONS = { 0x110: Clutter.BUTTON_PRIMARY, 0x111: Clutter.BUTTON_SECONDARY, 0x112: Clutter.BUTTON_MIDDLE };
// The shell's idle time counts our input too. What comes within this time of ours is taken to be ours.
const ECHO_MS = 150;
// Just short of the pause that the daemon waits for.
const PAUSE_MS = 450;

const stamp = GLib.get_monotonic_time;
export const now = () => stamp() / 1000;

// Later than the events that are waiting.
export function after(milliseconds) {
  return new Promise((resolve) => GLib.timeout_add(GLib.PRIORITY_HIGH_IDLE, milliseconds, () => void resolve()));
}

export function isPhysical(device) {
  return Boolean(device) && (Boolean(device.get_device_node()) || !device.get_device_name().startsWith("Virtual"));
}

export class Seat {
  #keyboards;
  #seat = (global.stage.context?.get_backend() ?? Clutter.get_default_backend()).get_default_seat();
  #devices = null;
  #ourInput = -Infinity;
  #usersInput = 0;
  #lookedTwiceAt = 0;
  #listener = global.backend.connect("last-device-changed", (_, device) => {
    if (isPhysical(device)) this.#usersInput = now();
  });

  constructor(Keyboards) {
    this.#keyboards = Keyboards.getKeyboardManager();
  }

  destroy() {
    global.backend.disconnect(this.#listener);
    Object.values(this.#devices ?? {}).forEach((device) => device.run_dispose());
  }

  // If the shell itself has stood still, the user's input is still in its queue. So a pause is looked at twice.
  async userIdle() {
    if (this.#idle() > PAUSE_MS && Math.abs(this.#usersInput - this.#lookedTwiceAt) > ECHO_MS / 10) {
      await after(30);
      this.#lookedTwiceAt = this.#usersInput;
    }
    return this.#idle();
  }

  #idle() {
    const input = now() - global.backend.get_core_idle_monitor().get_idletime();
    if (input > this.#ourInput + ECHO_MS) this.#usersInput = Math.max(this.#usersInput, input);
    const isHeld = now() > this.#ourInput + ECHO_MS && global.get_pointer()[2] & HELD;
    return isHeld ? 0 : Math.round(now() - this.#usersInput);
  }

  clipboardHas(type) {
    return global.display.get_selection().get_mimetypes(Meta.SelectionType.SELECTION_CLIPBOARD).includes(type);
  }

  pointer() {
    return global.get_pointer();
  }

  movePointer(x, y) {
    return this.#send(({ pointer }) => pointer.notify_absolute_motion(stamp(), x, y));
  }

  button(code, down) {
    return this.#send(({ pointer }) => pointer.notify_button(stamp(), BUTTONS[code], Number(down)));
  }

  wheel(dx, dy) {
    const way = dx ? (dx < 0 ? Way.LEFT : Way.RIGHT) : dy < 0 ? Way.UP : Way.DOWN;
    return this.#send(({ pointer }) => pointer.notify_discrete_scroll(stamp(), way, Clutter.ScrollSource.WHEEL));
  }

  keys(...events) {
    return this.#send(({ keyboard }) => events.forEach(([key, down]) => keyboard.notify_key(stamp(), key, Number(down))));
  }

  // A seat with no keyboard gives clients no keymap, so ours is made first.
  async keyboard() {
    if (!this.#devices) await this.#send(() => {});
    return {
      group: this.#keyboards.currentLayout?.groupIndex ?? 0,
      capsLock: this.#seat.get_keymap().get_caps_lock_state(),
    };
  }

  reloadKeymap() {
    // Or the shell would see that the layouts are the same, and do nothing.
    this.#keyboards._currentKeymap = null;
    this.#keyboards.reapply();
  }

  isShortcut(key, shift, control, alt) {
    const mask = (shift && Mask.SHIFT_MASK) | (control && Mask.CONTROL_MASK) | (alt && Mask.MOD1_MASK);
    return global.display.get_keybinding_action(key, mask) !== Meta.KeyBindingAction.NONE;
  }

  // Resolves once the input thread has had time to hand the events back, and the shell has dealt with them.
  async #send(input) {
    this.#idle();
    this.#devices ??= {
      pointer: this.#seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE),
      keyboard: this.#seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE),
    };
    input(this.#devices);
    this.#ourInput = now();
    await after(1);
    this.#ourInput = now();
  }
}
