//! Measures, as tables to read.

use sentira::{
    Task,
    evaluate::{Measures, Report},
    experiment::{Assessment, DomainTable},
    report::Block,
};

use crate::print::{counted, excerpt, note, percent, row};

/// Beyond this many labels a confusion matrix is too wide to read, and is left to `--json`.
const WIDEST_CONFUSION: usize = 15;

/// One line of a comparison.
pub struct Contender<'a> {
    name: &'a str,
    measures: &'a Measures,
    intervals: Option<&'a Measures<[f64; 2]>>,
}

impl<'a> Contender<'a> {
    pub fn measured(name: &'a str, report: &'a Report) -> Self {
        Self { name, measures: &report.measures, intervals: Some(&report.intervals) }
    }

    pub fn baseline(name: &'a str, measures: &'a Measures) -> Self {
        Self { name, measures, intervals: None }
    }

    pub fn baselines(assessment: &'a Assessment) -> impl Iterator<Item = Self> {
        let name =
            if assessment.seen_by_builtin > 0 { "built-in, unadapted (has seen some)" } else { "built-in, unadapted" };
        let unadapted = assessment.unadapted.as_ref().map(|own| Self::baseline(name, own));
        unadapted.into_iter().chain([Self::baseline("majority baseline", &assessment.majority)])
    }
}

fn headline<T: Copy>(measures: &Measures<T>, task: Task) -> [(&'static str, Option<T>); 5] {
    let is_multi = task == Task::MultiLabel;
    [
        ("accuracy", Some(measures.accuracy)),
        ("macro-F1", Some(measures.macro_f1)),
        ("macro recall", Some(measures.macro_recall).filter(|_| !is_multi)),
        ("micro-F1", Some(measures.micro_f1).filter(|_| is_multi)),
        ("MSE", measures.mse),
    ]
}

/// The headline measures side by side, with 95% intervals in brackets.
pub fn comparison<'a>(contenders: impl IntoIterator<Item = Contender<'a>>, task: Task) -> Block {
    let mut rows = Vec::new();
    for Contender { name, measures, intervals } in contenders {
        let measured = headline(measures, task).into_iter().enumerate().filter_map(|(index, (title, value))| {
            let show = |value: f64| if title == "MSE" { format!("{value:.3}") } else { percent(value) };
            let interval = intervals.and_then(|own| headline(own, task)[index].1);
            Some((
                title,
                show(value?)
                    + &interval.map_or(String::new(), |[low, high]| format!(" ({} to {})", show(low), show(high))),
            ))
        });
        let (titles, cells): (Vec<_>, Vec<_>) = measured.unzip();
        rows.extend(rows.is_empty().then(|| row("", titles)));
        rows.push(row(name, cells));
    }
    Block::table(rows, |_| true)
}

/// The figures of each label, the confusion matrix and the worst mistakes.
pub fn details(report: &Report) -> Vec<Block> {
    let Report { measures: all, labels, .. } = report;
    let line = |name: &str, shares: [f64; 3], rows: usize| {
        row(excerpt(name, 30), shares.map(percent).into_iter().chain([rows.to_string()]))
    };
    let mut rows = vec![row("", ["precision", "recall", "F1", "rows"])];
    rows.extend(labels.iter().map(|own| line(&own.label, [own.precision, own.recall, own.f1], own.rows)));
    rows.push(line("macro average", [all.macro_precision, all.macro_recall, all.macro_f1], report.rows));
    rows.push(line("micro average", [all.micro_precision, all.micro_recall, all.micro_f1], report.rows));
    let mut out = vec![Block::table(rows, |column| column == 0)];
    out.extend(report.merged.as_ref().map(|merged| {
        let (accuracy, f1) = (percent(merged.accuracy), percent(merged.macro_f1));
        Block::Text(format!("With strong labels merged into mild ones, accuracy is {accuracy} and macro-F1 {f1}."))
    }));
    out.push(Block::Text(format!(
        "Confidence is {} points from accuracy, on average.",
        percent(report.calibration_error)
    )));

    if let Some(confusion) = report.confusion.as_ref().filter(|_| labels.len() <= WIDEST_CONFUSION) {
        let names = || labels.iter().map(|own| excerpt(&own.label, 14));
        let width = labels.len() + usize::from(report.refused > 0);
        let header = row("true \\ predicted", names().chain(["(refused)".to_owned()]).take(width));
        let rows: Vec<_> = [header]
            .into_iter()
            .chain(names().zip(confusion).map(|(name, counts)| row(name, &counts[..width])))
            .collect();
        out.extend([Block::Heading("Rows by label".to_owned()), Block::matrix(rows)]);
    }
    if !report.mistakes.is_empty() {
        let mut rows = vec![row("row", ["true", "predicted", "confidence", "text"])];
        for own in &report.mistakes {
            let [truth, predicted] = [&own.truth, &own.predicted].map(|labels| excerpt(&labels.join(", "), 30));
            rows.push(row(own.row, [truth, predicted, format!("{:.2}", own.confidence), excerpt(&own.text, 70)]));
        }
        out.extend([
            Block::Heading("The worst mistakes".to_owned()),
            Block::table(rows, |column| ![0, 3].contains(&column)),
        ]);
    }
    out
}

/// Accuracy and each label's F1, for each of some recipes.
pub fn by_label<'a>(reports: impl Iterator<Item = (&'a str, &'a Report)>) -> Block {
    let mut rows = Vec::new();
    for (name, Report { measures, labels, .. }) in reports {
        let labels = || labels.iter();
        rows.extend(
            rows.is_empty().then(|| {
                row("", ["accuracy".to_owned()].into_iter().chain(labels().map(|own| excerpt(&own.label, 14))))
            }),
        );
        rows.push(row(name, [measures.accuracy].into_iter().chain(labels().map(|own| own.f1)).map(percent)));
    }
    Block::table(rows, |column| column == 0)
}

pub fn domains(table: &DomainTable) -> Vec<Block> {
    let names = || table.names.iter().map(|name| excerpt(name, 20)).chain(["combined".to_owned()]);
    let of = |title: &str, measure: fn(&Measures) -> f64| {
        let lines = names().zip(&table.cells).map(|(name, cells)| row(name, cells.iter().map(measure).map(percent)));
        let rows: Vec<_> = [row("trained \\ tested", names())].into_iter().chain(lines).collect();
        [Block::Heading(format!("{title} by domain")), Block::matrix(rows)]
    };
    [of("Accuracy", |own| own.accuracy), of("Macro recall", |own| own.macro_recall)].concat()
}

/// Says how many rows were refused, if any were.
pub fn refusals(report: &Report) -> Option<Block> {
    let rows = counted(report.refused, "row");
    (report.refused > 0).then(|| {
        Block::Text(format!(
            "Refused as empty, in another language or without its target, and counted as wrong: {rows}."
        ))
    })
}

/// Warns on standard error now, and returns the warning for a page.
pub fn warn(warning: String) -> Block {
    note(format!("warning: {warning}"));
    Block::Warning(warning)
}

/// Warns that `whose` training data had some of the rows that were measured.
pub fn warn_of_overlap(seen: usize, rows: usize, whose: &str) -> Option<Block> {
    (seen > 0).then(|| {
        warn(format!(
            "{whose} training data had about {seen} of the {} measured, so its figures may be too high; measure on rows that it has not seen",
            counted(rows, "row")
        ))
    })
}
