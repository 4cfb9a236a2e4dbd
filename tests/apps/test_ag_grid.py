"""AG Grid with pinned columns, which draws only the rows and columns in view."""

import re

SHOWN_ROWS = """() => {
    const rows = [];
    grid.forEachNodeAfterFilterAndSort(({ data }) => rows.push(Object.values(data).map(String)));
    return rows;
}"""


def test_sort_read_collect_and_edit(user, serve_app):
    user("open", serve_app("ag_grid"))
    assert re.search(r'showing="\d+ of 200 rows, \d+ of 11 columns"', user.see("Part 0"))

    cost = user.ref('"Cost"')
    user("click", cost)
    assert "[sort=descending]" in user("click", cost)
    rows = user.state(SHOWN_ROWS)
    assert rows[0][1] == "199"
    shown = re.findall(
        r'(?s)"(Part \d+)".*?gridcell "(\d+)".*?"(Bin \d)"', user.see("sort=descending")
    )
    assert len(shown) > 10
    assert shown == [(row[0], row[1], row[-1]) for row in rows[: len(shown)]]

    assert "--scroll" in user("extract", "tables")
    [table] = user.cdp.json("extract", "tables", "--scroll", "--timeout", "100")["tables"]["value"]
    assert table["headers"] == ["Name", "Cost", *(f"Q{n}" for n in range(1, 9)), "Bin"]
    assert table["rows"] == rows
    assert "partial" not in table

    user("dblclick", user.ref('gridcell "198"'))
    user("fill", user.ref("spinbutton"), "1234")
    user("press", "Enter")
    assert user.state("rows.filter((row) => row.cost === 1234).map((row) => row.name)") == [
        rows[1][0]
    ]

    user("scroll", "bottom", "--target", user.ref("showing="))
    user.see(f'"{rows[-1][0]}"')
