// The extension as GNOME 45 and later load it. The rest stays beside the daemon.
import GLib from "gi://GLib";
import { Extension } from "resource:///org/gnome/shell/extensions/extension.js";
import * as Keyboards from "resource:///org/gnome/shell/misc/keyboardManager.js";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

export default class extends Extension {
  enable() {
    const uri = GLib.filename_to_uri(this.metadata.bridge, null);
    this.bridge = import(uri).then(({ Bridge }) => new Bridge(this.dir, { Main, Keyboards }));
  }

  disable() {
    this.bridge.then((bridge) => bridge.destroy());
  }
}
