"""A GTK 3 app that shows the page at its argument with WebKit, whose tree comes from a child process."""

import sys

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2  # noqa: E402

view = WebKit2.WebView()
view.load_uri(sys.argv[1])
Gtk.Window(title="Test", default_width=800, default_height=600, child=view).show_all()
Gtk.main()
