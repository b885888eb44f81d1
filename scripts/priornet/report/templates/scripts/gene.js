// One gene: its regulators and targets, and any of those edges against the data.
function aboutGene(data, method, gene, [regulators, targets]) {
  const sentences = [];
  if (data.isMeasured(gene)) {
    const [into, out] = [regulators, targets].map((rows) => rows.filter((row) => method.edges.status[row] <= INDIRECT).length);
    sentences.push(
      into + out
        ? `In the network of ${method.name} it has ${counted(into, "regulator")} and ${counted(out, "target")}. Grey rows are near misses.`
        : `It was measured, but ${method.name} selected no edge for it. These are its nearest misses.`,
    );
  } else {
    sentences.push(`This gene is not measured here, so it has no edges. ${data.genes.reasons[data.genes.reason[gene - data.genes.measured]]}`);
  }
  if (data.activityRows.has(gene)) {
    const [score, rate] = data.values.drivers[data.activityRows.get(gene)];
    const test = rate === null ? "not tested" : `false discovery rate ${rounded(rate)}`;
    sentences.push(`Its activity, read from its targets, changes ${rounded(score)} times as much as that of other genes like them (${test}).`);
  }
  return sentences.join(" ");
}

function plotEdge(data, method, row) {
  const box = data.part(".edge-plot");
  box.hidden = row === undefined;
  if (box.hidden) return;
  const [regulator, target] = [method.edges.regulator[row], method.edges.target[row]];
  const [from, to] = [data.symbols[regulator], data.symbols[target]];
  const against = (what, values) => values && scatter(data, `${what} of ${from}`, values, `mRNA of ${to}`, data.levels(target));
  box.querySelector("h4").textContent = `${from} → ${to} in the data`;
  drawCharts(box.querySelector(".charts"), [against("Activity", data.activities(regulator)), against("mRNA", data.levels(regulator))].filter(Boolean));
}

function showGene(data, state) {
  const { exact, all } = data.search(state.gene);
  const [method, gene] = [data.method(state), exact.length === 1 ? exact[0] : undefined];
  const [title, aliases, summary, charts] = ["name", "aliases", "summary", "charts"].map((part) => data.part(`.gene-${part}`));
  for (const part of data.section.querySelectorAll(".gene-edges")) part.hidden = gene === undefined || !data.isMeasured(gene);
  if (gene === undefined) {
    const near = (exact.length ? exact : all).slice(0, MOST_HITS).flatMap((one) => [" ", data.geneLink(one, `${data.symbols[one]} (${data.genes.names[one]})`)]);
    title.textContent = state.gene;
    aliases.replaceChildren();
    summary.replaceChildren(exact.length ? "Several genes have this name:" : "No gene is known by this name.", !exact.length && near.length ? " Did you mean:" : "", ...near);
    return emptied(charts);
  }
  const [name, symbol] = [data.genes.names[gene], data.symbols[gene]];
  const sides = ["target", "regulator"].map((end) => data.rowsOf(method, end, gene));
  title.textContent = name === symbol ? name : `${symbol} (${name})`;
  aliases.textContent = data.aliases[gene].length ? `Also called ${data.aliases[gene].join(", ")}.` : "";
  summary.replaceChildren(aboutGene(data, method, gene, sides));
  const rows = sides.flat().sort((a, b) => a - b);
  if (rows.some((row) => method.edges.status[row] <= INDIRECT)) summary.append(" ", anchor(data.stateFor({ view: "network", node: name }), "See its neighbours"), ".");
  edgeTable(data.part(".regulator-table"), data, method, sides[0], { prefix: "r", size: 10, viewed: "target", empty: "None." });
  edgeTable(data.part(".target-table"), data, method, sides[1], { prefix: "t", size: 10, viewed: "regulator", empty: "None: it is not among the candidate regulators, or has no likely target." });
  const isAsked = (row) => ["regulator", "target"].every((end) => data.genes.names[method.edges[end][row]] === state[end]);
  plotEdge(data, method, rows.find(isAsked) ?? rows.find((row) => method.edges.regulator[row] !== method.edges.target[row]));
  const hasCourse = data.activityRows.has(gene) && data.values.conditions.length > 1;
  drawCharts(charts, [hasCourse && activityChart(data, gene, `Activity of ${symbol}`), data.isMeasured(gene) && levelChart(data, gene)].filter(Boolean));
}
