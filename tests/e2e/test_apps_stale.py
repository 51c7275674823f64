"""An index names one element, and never hits another."""

from apps.driving import index_of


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
