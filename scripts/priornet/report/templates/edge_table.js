// Only one page of rows is ever in the document, so large networks open at once.
const PAGE = 20;
const HEADINGS = {
  rank: "Rank", regulator: "Regulator", target: "Target", probability: "Probability", prior: "Prior",
  coefficient: "Coefficient", prior_log_odds: "Log-odds from the prior", data_log_odds: "Log-odds from the data",
  support: "Support", selected: "Selected",
};

function edgeTable(box) {
  const { genes, symbols, methods } = JSON.parse(box.querySelector("script").textContent);
  const labels = genes.map((gene, i) => (symbols[i] === gene ? gene : `${symbols[i]} (${gene})`));
  const [menu, search, status, head, body] = ["select", "input", "output", "thead", "tbody"].map((tag) => box.querySelector(tag));
  let edges, keys, rows, sortKey = "rank", direction = 1, page = 0;

  const isName = (key) => key === "regulator" || key === "target";
  const value = (key, row) => (key === "rank" ? row + 1 : isName(key) ? labels[edges[key][row]] : edges[key][row]);

  function draw() {
    page = Math.max(0, Math.min(page, Math.ceil(rows.length / PAGE) - 1));
    const shown = rows.slice(page * PAGE, (page + 1) * PAGE);
    body.replaceChildren();
    for (const row of shown) {
      const line = body.insertRow();
      for (const key of keys) {
        const text = key === "selected" ? (value(key, row) ? "yes" : "no") : value(key, row);
        Object.assign(line.insertCell(), { textContent: text, className: isName(key) ? "text" : "" });
      }
    }
    status.textContent = rows.length ? `${page * PAGE + 1} to ${page * PAGE + shown.length} of ${rows.length}` : "No edge matches";
  }

  function heading(key) {
    const cell = Object.assign(document.createElement("th"), { className: isName(key) ? "text" : "" });
    cell.append(Object.assign(document.createElement("button"), { textContent: HEADINGS[key] }));
    if (key === sortKey) cell.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    cell.onclick = () => {
      direction = key === sortKey ? -direction : isName(key) || key === "rank" ? 1 : -1;
      sortKey = key;
      arrange();
    };
    return cell;
  }

  function arrange() {
    edges = methods[menu.selectedIndex][1];
    keys = Object.keys(HEADINGS).filter((key) => key === "rank" || key in edges);
    if (!keys.includes(sortKey)) [sortKey, direction] = ["rank", 1];
    const wanted = search.value.trim().toLowerCase();
    const matches = labels.map((label) => label.toLowerCase().includes(wanted));
    rows = [...edges.target.keys()].filter((row) => matches[edges.regulator[row]] || matches[edges.target[row]]);
    rows.sort((a, b) => direction * ((value(sortKey, a) > value(sortKey, b)) - (value(sortKey, a) < value(sortKey, b))));
    head.replaceChildren();
    head.insertRow().append(...keys.map(heading));
    page = 0;
    draw();
  }

  menu.append(...methods.map(([name]) => new Option(name)));
  menu.onchange = search.oninput = arrange;
  for (const button of box.querySelectorAll("[data-step]")) {
    button.onclick = () => {
      page += Number(button.dataset.step);
      draw();
    };
  }
  arrange();
}

document.querySelectorAll(".edges").forEach(edgeTable);
