"""A Qt app with one of each control. Its argument is PyQt5 or PyQt6."""

import importlib
import math
import sys
from pathlib import Path

from lab import obey, record

Core = importlib.import_module(sys.argv[1] + ".QtCore")
Gui = importlib.import_module(sys.argv[1] + ".QtGui")
Widgets = importlib.import_module(sys.argv[1] + ".QtWidgets")
Qt = Core.Qt

application = Widgets.QApplication(["qt_lab"])
window = Widgets.QMainWindow(windowTitle="Qt lab")
widgets = {}


class Parcel(Widgets.QLabel):
    def mouseMoveEvent(self, _):
        data = Core.QMimeData()
        data.setText("parcel")
        drag = Gui.QDrag(self)
        drag.setMimeData(data)
        drag.exec()


class Basket(Widgets.QLabel):
    def dragEnterEvent(self, event):
        event.accept()

    def dropEvent(self, event):
        record("dropped", event.mimeData().text())

    def contextMenuEvent(self, event):
        menu = Widgets.QMenu(self)
        menu.addAction("Rename", lambda: record("renamed"))
        menu.exec(event.globalPos())


class Zoom(Widgets.QSpinBox):
    """It keeps the logarithm of what it shows."""

    def textFromValue(self, value):
        return f"{100 * 2 ** value:g}%"

    def valueFromText(self, text):
        return round(math.log2(float(text.strip("%")) / 100))

    def validate(self, text, place):
        return Gui.QValidator.State.Acceptable, text, place


def add_zoom():
    widgets["Zoom"] = Zoom(accessibleName="Zoom", keyboardTracking=False)
    tabs.widget(0).layout().addRow(widgets["Zoom"])


def ask():
    answer = Widgets.QMessageBox.question(window, "Question", "Sure?")
    record("answered", int(answer == Widgets.QMessageBox.StandardButton.Yes))


def save_as():
    path, _ = Widgets.QFileDialog.getSaveFileName(window, "Save As")
    Path(path).write_text(text("First"))


def text(name):
    return widgets[name].text()


def centre(name):
    point = widgets[name].mapToGlobal(widgets[name].rect().center())
    return point.x(), point.y()


def controls():
    page = Widgets.QWidget()
    form = Widgets.QFormLayout(page)

    def add(name, widget, labelled=True):
        widgets[name] = widget
        form.addRow(*([name, widget] if labelled else [widget]))
        return widget

    add("First", Widgets.QLineEdit())
    add("Second", Widgets.QLineEdit())
    add("Password", Widgets.QLineEdit("hunter2")).setEchoMode(Widgets.QLineEdit.EchoMode.Password)
    add("Agree", Widgets.QCheckBox("Agree"), False).clicked.connect(lambda on: record("agreed", on))
    add("Colour", Widgets.QComboBox()).addItems(["Red", "Green", "Blue"])
    add("Volume", Widgets.QSlider(Qt.Orientation.Horizontal, maximum=100))
    add("Count", Widgets.QPushButton("Count"), False).clicked.connect(lambda: widgets["Status"].setText("Counted"))
    add("Status", Widgets.QLabel("Ready"), False)
    add("Parcel", Parcel("Parcel"), False)
    add("Basket", Basket("Basket", acceptDrops=True), False)
    return page


tabs = widgets["tabs"] = Widgets.QTabWidget()
tabs.addTab(controls(), "Controls")
tree = widgets["tree"] = Widgets.QTreeWidget(headerHidden=True)
fruit = Widgets.QTreeWidgetItem(tree, ["Fruit"])
for parent, name in ((fruit, "Apple"), (fruit, "Pear"), (tree, "Bread")):
    Widgets.QTreeWidgetItem(parent, [name])
tabs.addTab(tree, "Tree")
rows = widgets["rows"] = Widgets.QListView(uniformItemSizes=True)
rows.setModel(Core.QStringListModel([f"Row {number}" for number in range(100_000)], rows))
tabs.addTab(rows, "Rows")
table = widgets["table"] = Widgets.QTableWidget(2, 2)
for row in range(2):
    for column in range(2):
        table.setItem(row, column, Widgets.QTableWidgetItem(f"r{row}c{column}"))
tabs.addTab(table, "Table")
window.setCentralWidget(tabs)
file = window.menuBar().addMenu("File")
file.addAction("Ask", ask)
file.addAction("Save As", save_as)
window.show()
commands = Core.QSocketNotifier(0, Core.QSocketNotifier.Type.Read)
commands.activated.connect(lambda: obey(globals()))
application.exec()
