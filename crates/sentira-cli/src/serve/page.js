"use strict";
// What users and the server write only ever becomes text nodes; the report is in a frame that runs nothing.

const $ = id => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const REFUSALS = { empty: "Nothing to score", unsupported_language: "The model does not know this language" };

async function post(path, body) {
  const token = $("token").value.trim();
  const response = await fetch(path, { method: "POST", body, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (response.ok) return response;
  if (response.status === 401) {
    $("login").hidden = false;
    throw new Error("Enter this server's token above.");
  }
  throw new Error((await response.json()).error);
}

// Makes a task whose results, and whose failure, are shown only if no later run of it has begun.
function latest(problem, task) {
  let runs = 0;
  return async () => {
    const run = ++runs;
    const show = await task().catch(error => () => { throw error; });
    if (run !== runs) return;
    problem.textContent = "";
    try { show(); } catch (error) { problem.textContent = error.message; }
  };
}

function coloured(text, evidence) {
  const letters = [...text], parts = [];
  const words = evidence.filter(own => own.text && !own.rule);
  const largest = words.reduce((most, own) => Math.max(most, Math.abs(own.contribution)), 0.0001);
  let done = 0;
  for (const { start, end, contribution } of words) {
    if (start < done) continue;
    const mark = element("mark", { textContent: letters.slice(start, end).join(""), title: contribution.toFixed(4) });
    mark.style.background = `rgb(var(--${contribution < 0 ? "negative" : "positive"}) / ${0.75 * Math.abs(contribution) / largest})`;
    parts.push(letters.slice(done, start).join(""), mark);
    done = end;
  }
  return [...parts, letters.slice(done).join("")];
}

const explain = latest($("text-problem"), async () => {
  const text = $("text").value;
  const result = await (await post("v1/analyze", JSON.stringify({ text, explain: true, emotions: true, aspects: true }))).json();
  return () => {
    const { sentiment_score: score, sentiment_confidence: confidence, sentiment_emotions: emotions } = result;
    $("result").hidden = !text.trim();
    $("label").textContent = result.sentiment === null ? REFUSALS[result.sentiment_status] : [result.sentiment].flat().join(", ") || "No label";
    $("figures").textContent = [
      score !== null && `score ${score.toFixed(2)}`,
      confidence !== null && `${Math.round(100 * confidence)}% sure`,
      result.sentiment_language,
      result.sentiment_mixed && "mixed",
      ...emotions,
    ].filter(Boolean).join(" · ");
    $("words").replaceChildren(...coloured(result.sentiment_translation ?? text, result.sentiment_evidence));
    const line = own => `${own.text}: ${own.sentiment}` + (own.opinion.length ? ` (${own.opinion.join(", ")})` : "");
    $("opinions").replaceChildren(...result.sentiment_aspects.filter(own => own.text).map(own => element("li", { textContent: line(own) })));
  };
});

let file;
const choices = $("choices").elements;

function send(wanted, names, more = []) {
  const all = ["sheet", "encoding", "no_header", "keep_going", ...names];
  const chosen = all.filter(name => choices[name].value).map(name => [name, choices[name].value]);
  const query = new URLSearchParams([["name", file.name], ...chosen, ...more]);
  return post(`v1/table/${wanted}?${query}`, file).catch(error => { $("more").open = true; throw error; });
}

// The start of the new columns' names, which none of the file's own may have.
function freePrefix() {
  const isTaken = prefix => [...choices.text.options].some(({ value }) => `${value}_`.startsWith(`${prefix}_`));
  let prefix = "sentiment";
  for (let number = 2; isTaken(prefix); number++) prefix = `sentiment${number}`;
  return prefix;
}

const listColumns = latest($("file-problem"), async () => {
  [$("choices").hidden, $("columns").hidden, $("made").hidden] = [false, true, true];
  const { columns, text } = await (await send("columns", [])).json();
  return () => {
    for (const name of ["text", "date", "group", "rating"]) {
      choices[name].replaceChildren(new Option(name === "text" ? "Choose" : "None", ""), ...columns.map(own => new Option(own, own)));
    }
    choices.text.value = text[0] ?? "";
    $("columns").hidden = false;
  };
});

function offer(link, blob, name) {
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(blob), download: name });
}

const makeReport = latest($("file-problem"), async () => {
  [$("go").disabled, $("made").hidden, $("progress").textContent] = [true, true, `Reading ${file.name}…`];
  try {
    const [, stem, ending] = file.name.match(/(.*)\.(.*)/s);
    const columns = ["group", ...choices.date.value ? ["date", "date_order"] : [], ...choices.rating.value ? ["rating", "scale"] : []];
    const scored = await (await send("scored", ["text"], [["prefix", freePrefix()]])).blob();
    const report = await send("report", ["text", ...columns]).then(own => own.text(), error => error);
    return () => {
      offer($("scored"), scored, `${stem}-scored.${ending.toLowerCase() === "txt" ? "csv" : ending}`);
      $("made").hidden = false;
      $("saved").hidden = $("report").hidden = report instanceof Error;
      if (report instanceof Error) throw report;
      offer($("saved"), new Blob([report], { type: "text/html" }), `${stem}-report.html`);
      $("report").srcdoc = report;
    };
  } finally {
    [$("go").disabled, $("progress").textContent] = [false, ""];
  }
});

function choose(files) {
  if (!files.length) return;
  [file] = $("file").files = files;
  $("choices").reset();
  listColumns();
}

$("text").oninput = explain;
$("token").onchange = () => { explain(); if (file) listColumns(); };
$("file").onchange = () => choose($("file").files);
choices.sheet.onchange = choices.encoding.onchange = choices.no_header.onchange = listColumns;
$("choices").onsubmit = event => { event.preventDefault(); makeReport(); };
document.ondragover = event => { event.preventDefault(); $("drop").classList.add("over"); };
document.ondragleave = () => $("drop").classList.remove("over");
document.ondrop = event => {
  $("drop").classList.remove("over");
  if (event.dataTransfer.files.length) event.preventDefault();
  choose(event.dataTransfer.files);
};
explain();
