"""A GTK 3 window with a button, a slider and as many fields as its argument says."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def add(name: str, widget: Gtk.Widget, into: Gtk.Box) -> Gtk.Widget:
    widget.get_accessible().set_name(name)
    into.add(widget)
    return widget


column, fields = (Gtk.Box(orientation=Gtk.Orientation.VERTICAL) for _ in range(2))
add("Switch", Gtk.CheckButton(label="Switch"), column)
add("Slider", Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1), column)
add("Notes", Gtk.TextView(height_request=60), column).set_wrap_mode(Gtk.WrapMode.CHAR)
add("Fields", Gtk.ScrolledWindow(child=fields, vexpand=True), column)
for number in range(int(sys.argv[1])):
    add(f"Field {number}", Gtk.Entry(), fields)
Gtk.Window(title="Long form", default_width=600, default_height=800, child=column).show_all()
Gtk.main()
