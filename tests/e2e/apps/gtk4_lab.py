"""A GTK 4 app with one of each control."""

import sys
from pathlib import Path

import gi
from lab import obey, record

gi.require_versions({"Gtk": "4.0", "Gdk": "4.0"})
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

widgets = {}


def add(into, name, widget):
    widgets[name] = widget
    widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    into.append(widget)
    return widget


def menu(*items):
    model = Gio.Menu()
    for label in items:
        model.append(label, "win." + label.split()[0].lower())
    return model


def ask(window):
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, text="Sure?", title="Question")
    dialog.add_buttons("No", 0, "Yes", 1)
    dialog.connect("response", lambda _, response: (record("answered", response), dialog.destroy()))
    dialog.present()


def save_as(window):
    def on_response(_, response):
        Path(dialog.get_file().get_path()).write_text(widgets["First"].get_text())
        dialog.destroy()

    dialog = Gtk.FileChooserDialog(title="Save As", transient_for=window, modal=True, action=Gtk.FileChooserAction.SAVE)
    dialog.add_buttons("Cancel", Gtk.ResponseType.CANCEL, "Save", Gtk.ResponseType.ACCEPT)
    dialog.set_default_response(Gtk.ResponseType.ACCEPT)
    dialog.connect("response", on_response)
    dialog.present()


def list_of(model, name):
    def bind(_, item):
        content = item.get_item()
        if isinstance(content, Gtk.TreeListRow):
            item.set_child(Gtk.TreeExpander(list_row=content, child=Gtk.Label(label=content.get_item().get_string())))
        else:
            item.get_child().set_label(content.get_string())

    factory = Gtk.SignalListItemFactory()
    factory.connect("setup", lambda _, item: item.set_child(Gtk.Label()))
    factory.connect("bind", bind)
    widgets[name] = Gtk.ListView(model=Gtk.SingleSelection(model=model), factory=factory)
    return Gtk.ScrolledWindow(child=widgets[name], vexpand=True)


def controls():
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    add(box, "First", Gtk.Entry())
    add(box, "Second", Gtk.Entry())
    add(box, "Password", Gtk.PasswordEntry(text="hunter2"))
    add(box, "Pin", Gtk.Entry(visibility=False, text="hunter2"))
    add(box, "Agree", Gtk.CheckButton(label="Agree"))
    add(box, "Colour", Gtk.DropDown.new_from_strings(["Red", "Green", "Blue"]))
    add(box, "Volume", Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1))
    add(box, "Count", Gtk.Button(label="Count")).connect("clicked", lambda _: widgets["Status"].set_label("Counted"))
    widgets["Status"] = Gtk.Label(label="Ready")
    box.append(widgets["Status"])

    parcel = add(box, "Parcel", Gtk.Label(label="Parcel", height_request=30))
    parcel.add_controller(Gtk.DragSource(content=Gdk.ContentProvider.new_for_value("parcel")))
    target = Gtk.DropTarget.new(str, Gdk.DragAction.COPY)
    target.connect("drop", lambda _, value, *__: record("dropped", value) or True)
    add(box, "Basket", Gtk.Label(label="Basket", height_request=30)).add_controller(target)

    popover = Gtk.PopoverMenu(menu_model=menu("Rename"))
    popover.set_parent(box)
    right_click = Gtk.GestureClick(button=3)
    right_click.connect("pressed", lambda *_: popover.popup())
    widgets["Basket"].add_controller(right_click)
    return box


def build(application):
    window = Gtk.ApplicationWindow(application=application, title="GTK 4 lab", default_width=420)
    for name, run in {"ask": ask, "save": save_as, "rename": lambda _: record("renamed")}.items():
        action = Gio.SimpleAction(name=name)
        action.connect("activate", lambda *_, run=run: run(window))
        window.add_action(action)
    bar = Gio.Menu()
    bar.append_submenu("File", menu("Ask", "Save As"))

    def children(item):
        return Gtk.StringList.new(["Apple", "Pear"]) if item.get_string() == "Fruit" else None

    tabs = widgets["tabs"] = Gtk.Notebook(vexpand=True)
    tabs.append_page(controls(), Gtk.Label(label="Controls"))
    tree = Gtk.TreeListModel.new(Gtk.StringList.new(["Fruit", "Bread"]), False, False, children)
    tabs.append_page(list_of(tree, "tree"), Gtk.Label(label="Tree"))
    rows = Gtk.StringList.new([f"Row {number}" for number in range(100_000)])
    tabs.append_page(list_of(rows, "rows"), Gtk.Label(label="Rows"))
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    column.append(Gtk.PopoverMenuBar(menu_model=bar))
    column.append(tabs)
    window.set_child(column)
    window.present()


def add_tree_view():
    store = Gtk.ListStore(str)
    store.append(["Row"])
    view = Gtk.TreeView(model=store)
    view.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
    widgets["tabs"].append_page(Gtk.ScrolledWindow(child=view), Gtk.Label(label="Old"))


def text(name):
    return widgets[name].get_text()


application = Gtk.Application(flags=Gio.ApplicationFlags.NON_UNIQUE)
application.connect("activate", build)
GLib.io_add_watch(sys.stdin, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey(globals()))
application.run([])
