// Takes the daemon's requests inside GNOME Shell, and nobody else's.
import Gio from "gi://Gio";
import GLib from "gi://GLib";

import { Cards } from "./cards.js";
import { Seat } from "./seat.js";
import { Windows } from "./windows.js";

const INTERFACE = `<node><interface name="org.deskgate.Bridge">
  <method name="Ask"><arg type="s" direction="in"/><arg type="s" direction="out"/></method>
  <method name="AskWithFile">
    <arg type="s" direction="in"/><arg type="h" direction="in"/><arg type="s" direction="out"/>
  </method>
</interface></node>`;

export class Bridge {
  #folder;
  #trusted = null;
  #cards = new Cards();
  #parts;
  #exported = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);

  constructor(folder, { Main, Keyboards }) {
    this.#folder = folder;
    this.#parts = [new Windows(Main), new Seat(Keyboards), this.#cards];
    this.#exported.export(Gio.DBus.session, "/org/deskgate/Bridge");
  }

  destroy() {
    this.#exported.unexport();
    this.#parts.forEach((part) => part.destroy());
  }

  AskWithFileAsync(parameters, call) {
    return this.AskAsync(parameters, call);
  }

  // A request names a method of one of the parts. A file that came with it is its last argument.
  async AskAsync([text], call) {
    const files = call.get_message().get_unix_fd_list();
    if (call.get_sender() !== this.#trusted && !(await this.#isDaemon(call.get_sender()))) {
      files?.steal_fds().forEach((file) => GLib.close(file));
      return call.return_dbus_error("org.freedesktop.DBus.Error.AccessDenied", "Only deskgate may ask.");
    }
    this.#trusted = call.get_sender();
    let reply;
    try {
      const { request, arguments: given, pid } = JSON.parse(text);
      this.#cards.pid = pid;
      const part = this.#parts.find((each) => request in each);
      reply = { error: null, result: (await part[request](...given, ...(files?.steal_fds() ?? []))) ?? null };
    } catch (error) {
      reply = { error: String(error) };
    }
    call.return_value(new GLib.Variant("(s)", [JSON.stringify(reply)]));
  }

  #isDaemon(sender) {
    const bus = ["org.freedesktop.DBus", "/", "org.freedesktop.DBus", "GetConnectionUnixProcessID"];
    const identity = (path) => {
      const about = Gio.File.new_for_path(path).query_info("id::file", Gio.FileQueryInfoFlags.NONE, null);
      return about.get_attribute_string("id::file");
    };
    return new Promise((resolve) => {
      Gio.DBus.session.call(...bus, new GLib.Variant("(s)", [sender]), null, 0, -1, null, (session, result) => {
        try {
          const program = `/proc/${session.call_finish(result).deepUnpack()[0]}/exe`;
          // Read anew, since an update moves the daemon. One that outlives an upgrade is known by its path.
          const [, metadata] = this.#folder.get_child("metadata.json").load_contents(null);
          const { daemon } = JSON.parse(new TextDecoder().decode(metadata));
          resolve(GLib.file_read_link(program) === `${daemon} (deleted)` || identity(program) === identity(daemon));
        } catch {
          resolve(false);
        }
      });
    });
  }
}
