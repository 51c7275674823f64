"""An index names one element, and never hits another."""

import pytest
from apps.driving import index_of, set_value


def test_indexes_outlive_insertions_and_not_their_elements(lab):
    running, app = lab("gtk3")
    count, second = app.index('button "Count"'), app.index('text "Second"')
    running.ask("column.reorder_child(button('Inserted'), 0)")
    changes = app.click(index=count)
    assert running.events("clicked") == ["Count"]
    assert changes.splitlines()[2:] == [
        f'+ [{index_of("button", changes)}] button "Inserted"',
        f'~ [{second}] text "Second" = "+"',
    ]
    assert app.get_state(diff=True).endswith("(No change.)")

    running.ask("widgets['Count'].destroy()")
    assert "is gone" in app.attempt("click", index=count).text
    assert f'- [{count}] button "Count"' in app.get_state(diff=True)
    assert running.events("clicked") == ["Count"]


def test_a_button_that_changed_unseen_is_stale(lab):
    running, app = lab("gtk3")
    count = app.index('button "Count"')
    running.ask("widgets['Count'].get_accessible().set_name('Erase all')")
    assert app.attempt("click", index=count).error == "stale"
    assert app.index('button "Erase all"') == count
    app.click(index=count)
    assert len(running.events("clicked")) == 1


def test_a_row_that_is_reused_takes_its_buttons_with_it(lab):
    running, app = lab("gtk3", "mail")
    delete = app.index('button "Delete"')
    running.ask("widgets['Invoice'].set_label('Contract')")
    assert app.attempt("click", index=delete).error == "stale"
    assert app.index('button "Delete"') != delete
    assert app.attempt("click", index=delete).error == "stale"
    assert running.events("clicked") == []


@pytest.mark.parametrize(
    "toolkit, reaction, error",
    [
        ("gtk3", "widgets['Second'].set_sensitive(False)", "failed"),
        ("gtk3", "widgets['Second'].get_accessible().set_name('PIN')", "stale"),
        ("gtk3", "ask()", "blocked"),
        ("qt6", "widgets['Second'].hide()", "stale"),
    ],
)
def test_a_batch_notices_what_one_field_does_to_the_next(lab, toolkit, reaction, error):
    running, app = lab(toolkit)
    second = {"action": "set_value", "index": app.index('text "Second"'), "value": "b"}
    connect = "connect('changed', " if toolkit == "gtk3" else "textChanged.connect("
    running.ask(f"bool(widgets['First'].{connect}lambda *_: {reaction}))")
    reply = app.attempt("batch", actions=[set_value("First", "a"), second])
    assert reply.error == error and "1 of 2 actions were done" in reply.text


def test_a_diff_has_what_the_app_does_once_it_is_idle(lab):
    running, app = lab("gtk3")
    react = "GLib.idle_add(widgets['Second'].set_text, 'Checked ' + entry.get_text())"
    running.ask(f"widgets['First'].connect('changed', lambda entry: {react})")
    for number in range(10):
        assert f"Checked {number}" in app.set_value(name="First", value=number)


def test_a_recycled_list_row(lab):
    running, app = lab("gtk4")
    row = index_of('list item "Row 5"', app.click(name="Rows"))
    running.ask("widgets['rows'].get_model().get_model().splice(0, 10, ['Other'] * 10)")
    assert app.attempt("click", index=row).error == "stale"
    assert running.ask("widgets['rows'].get_model().get_selected()") != 5


def test_a_row_pushed_down_in_qt(lab):
    running, app = lab("qt6")
    row = index_of('list item "Row 5"', app.click(name="Rows"))
    running.ask("rows.model().insertRows(0, 1)")
    assert app.attempt("click", index=row).error == "stale"
    assert running.ask("len(rows.selectedIndexes())") == 0
