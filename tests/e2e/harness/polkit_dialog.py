"""A polkit agent for one process that prints each call that it gets, and either waits or presses Cancel."""

import sys

from gi.repository import Gio, GLib

POLKIT = "org.freedesktop.PolicyKit1"
INTERFACE = f"""<node><interface name="{POLKIT}.AuthenticationAgent">
  <method name="BeginAuthentication">
    <arg type="s"/><arg type="s"/><arg type="s"/><arg type="a{{ss}}"/><arg type="s"/><arg type="a(sa{{sv}})"/>
  </method>
  <method name="CancelAuthentication"><arg type="s"/></method>
</interface></node>"""

pid, behaviour = sys.argv[1:]


def called(_bus, _sender, _path, _interface, method, _arguments, call):
    print(method, flush=True)
    if behaviour == "dismiss":
        call.return_dbus_error(f"{POLKIT}.Error.Cancelled", "The user pressed Cancel")


bus = Gio.bus_get_sync(Gio.BusType.SYSTEM)
bus.register_object("/agent", Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], called)
subject = ("unix-process", {"pid": GLib.Variant("u", int(pid)), "start-time": GLib.Variant("t", 0)})
bus.call_sync(POLKIT, "/org/freedesktop/PolicyKit1/Authority", f"{POLKIT}.Authority", "RegisterAuthenticationAgent",
              GLib.Variant("((sa{sv})ss)", (subject, "C", "/agent")), None, 0, -1)
print("ready", flush=True)
GLib.MainLoop().run()
