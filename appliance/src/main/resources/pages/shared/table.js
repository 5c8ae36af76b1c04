// A table that sorts by any column, by mouse or keyboard.

import { element } from "./dom.js";

/**
 * Fills a table's heading. A column is {title, cell(row), sort, text}: one with `sort` gets a
 * button, and `text` aligns it left. `onSort(column, descending)` hears each choice.
 */
export function sortableHeading(table, columns, first, onSort) {
  const cells = columns.map((column) => {
    const cell = element("th", { scope: "col", className: column.text ? "text" : "" });
    const onclick = () => {
      const descending = cell.getAttribute("aria-sort") !== "descending";
      cells.forEach((other) => other.removeAttribute("aria-sort"));
      cell.setAttribute("aria-sort", descending ? "descending" : "ascending");
      onSort(column, descending);
    };
    cell.append(column.sort ? element("button", { onclick }, column.title) : column.title);
    if (column === first) cell.setAttribute("aria-sort", "descending");
    return cell;
  });
  table.replaceChildren(element("thead", {}, element("tr", {}, cells)), element("tbody"));
}

/** Replaces a table's rows. A control with a `data-key` keeps the keyboard's focus. */
export function fillRows(table, columns, rows) {
  const body = table.tBodies[0];
  const focused = body.contains(document.activeElement) && document.activeElement.dataset.key;
  const cell = (row, column) =>
    element("td", { className: column.text ? "text" : "" }, column.cell(row));
  body.replaceChildren(
    ...rows.map((row) =>
      element(
        "tr",
        {},
        columns.map((column) => cell(row, column)),
      ),
    ),
  );
  if (focused) body.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
}
