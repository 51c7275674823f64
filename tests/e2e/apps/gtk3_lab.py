"""A GTK 3 app. Its arguments name the parts that it has."""

import sys
import time

import gi
from lab import obey, record

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0", "Vte": "2.91"})
from gi.repository import GLib, Gtk, Vte  # noqa: E402

widgets = {}
window = Gtk.Window(title="GTK 3 lab", default_width=520, default_height=420)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
window.add(column)


def add(name, widget, into=column, grow=False):
    widgets[name] = widget
    widget.get_accessible().set_name(name)
    into.pack_start(widget, grow, grow, 0)
    widget.show()
    return widget


def button(name, action=None, into=column):
    widget = add(name, Gtk.Button(label=name), into)
    widget.connect("clicked", lambda _: (record("clicked", widget.get_label()), action and action()))
    return widget


def scrolled(name, child):
    pane = Gtk.ScrolledWindow(child=child)
    column.pack_start(pane, True, True, 0)
    widgets[name] = child
    child.get_accessible().set_name(name)
    return child


def ask():
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, text="Sure?", title="Question")
    dialog.add_buttons("No", 0, "Yes", 1)
    record("answered", dialog.run())
    dialog.destroy()


def choose_file():
    chooser = Gtk.FileChooserNative.new("Pick a file", window, Gtk.FileChooserAction.SAVE)
    if chooser.run() == Gtk.ResponseType.ACCEPT:
        record("chose", chooser.get_filename())


def stall_once(widget, signal, seconds):
    handler = widget.connect(signal, lambda *_: widget.disconnect(handler) or time.sleep(seconds))


def draw_in_halves():
    """Each half goes to the screen by itself, as under load."""

    def draw(area, context):
        width, height = area.get_allocated_width(), area.get_allocated_height()
        for top in (0, height // 2):
            context.set_source_rgb(0, 0, 1)
            context.rectangle(0, top, width, height // 2 + 1)
            context.fill()
            area.get_display().sync()
            time.sleep(0.2)

    window.set_double_buffered(False)
    window.set_app_paintable(True)
    widgets["Canvas"].hide()
    window.connect("draw", draw)


def basics():
    add("First", Gtk.Entry())
    add("Second", Gtk.Entry())
    add("Password", Gtk.Entry(visibility=False, text="hunter2"))
    add("Agree", Gtk.CheckButton(label="Agree"))
    colours = add("Colour", Gtk.ComboBoxText())
    for colour in ("Red", "Green", "Blue"):
        colours.append_text(colour)
    colours.set_active(0)
    add("Status", Gtk.Label(label="Status"))
    button("Count", lambda: widgets["Second"].set_text(widgets["Second"].get_text() + "+"))
    button("Ask", ask)
    button("Pick", choose_file)
    button("Quit", Gtk.main_quit)


def habits():
    tools = add("", Gtk.Toolbar(toolbar_style=Gtk.ToolbarStyle.TEXT))
    tools.add(Gtk.ToolButton(label="Print", tooltip_text="Print this page"))
    column.add(Gtk.Button(tooltip_text="Go back"))
    grid = Gtk.Grid()
    column.add(grid)
    for row, name in enumerate(("Width:", "Height:")):
        size = Gtk.SpinButton.new_with_range(0, 100, 1)
        size.set_numeric(False)
        size.connect("output", lambda spin: spin.set_text(f"{spin.get_value():g} cm") or True)
        widgets[name] = size
        grid.attach(Gtk.Label(label=name), 0, row, 1, 1)
        grid.attach(size, 1, row, 1, 1)


def notes():
    scrolled("Notes", Gtk.TextView())


def form():
    for number in range(1, 21):
        add(f"Field {number}", Gtk.Entry())


def tall():
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for number in range(60):
        add(f"Spin {number}", Gtk.SpinButton.new_with_range(0, 100, 1), box)
    far = button("Far", into=box)
    far.connect("button-press-event", lambda _, event: record("pressed", int(event.button)))
    scrolled("Tall", box)


def rows():
    store = widgets["store"] = Gtk.ListStore(str, str)
    for number in range(100_000):
        store.insert_with_valuesv(-1, [0, 1], [f"Row {number}", "open"])
    view = Gtk.TreeView(model=store, fixed_height_mode=True)
    for index, title in enumerate(("Name", "State")):
        heading = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
        heading.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
        heading.set_fixed_width(200)
        view.append_column(heading)
    view.connect("row-activated", lambda _, path, __: record("opened", store[path][0]))
    scrolled("Rows", view)


def mail():
    box = Gtk.ListBox()
    for sender in ("Invoice", "Newsletter"):
        row = Gtk.Box()
        widgets[sender] = Gtk.Label(label=sender)
        row.add(widgets[sender])
        button("Delete", into=row)
        box.add(row)
    column.add(box)


def deep():
    box = column
    for level in range(40):
        box = add(f"Level {level}", Gtk.Box(), box)
    button("Deep", into=box)


def terminal():
    pane = add("Shell", Vte.Terminal(), grow=True)
    pane.set_pty(pane.pty_new_sync(Vte.PtyFlags.DEFAULT))
    pane.feed(b"terminal secret")
    pane.connect("commit", lambda _, text, __: record("terminal", text))
    pane.connect("button-press-event", lambda *_: record("terminal", "click"))


def bare():
    window.set_decorated(False)


def canvas():
    area = add("Canvas", Gtk.DrawingArea(), grow=True)
    area.add_events(256)
    area.connect("draw", lambda _, context: (context.set_source_rgb(0, 0, 1), context.paint()))
    area.connect("button-press-event", lambda _, event: record("canvas", [round(event.x), round(event.y)]))


window.connect("key-press-event", lambda _, event: record("key", event.keyval) if "keys" in sys.argv else None)
for part in sys.argv[1:]:
    if part != "keys":
        globals()[part]()
window.connect("destroy", Gtk.main_quit)
window.show_all()
GLib.io_add_watch(sys.stdin, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey(globals()))
Gtk.main()
