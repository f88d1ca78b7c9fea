//! Lays out the trend. Every place is a percentage of the plot, so it stretches to any screen while
//! its labels, which are HTML, keep their size.

use std::borrow::Borrow;

use super::words::points;
use crate::{Estimate, Trend};

const DATE_LABELS: usize = 4;

pub(super) struct Chart {
    /// SVG paths: net sentiment, its interval, and the level between shifts.
    pub line: String,
    pub band: String,
    pub levels: String,
    /// Each period's place, if it has rows.
    pub dots: Vec<(usize, f64, f64)>,
    pub y_ticks: Vec<(f64, String)>,
    pub x_ticks: Vec<(f64, String)>,
    /// Where each shift is.
    pub marks: Vec<f64>,
    /// Each period's rows, against those of the fullest.
    pub volumes: Vec<f64>,
    pub most_rows: usize,
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// The SVG path of a small line, 50 by 16, whose axis reaches at least from `low` to `high`.
pub(super) fn spark(values: &[Option<f64>], low: impl Borrow<f64>, high: impl Borrow<f64>) -> String {
    let (low, high) = (*low.borrow(), values.iter().flatten().fold(*high.borrow(), |most, own| own.max(most)));
    let point = |(at, value): (usize, &Option<f64>)| {
        let (x, y) = (50.0 * at as f64 / (values.len() - 1).max(1) as f64, 16.0 * (high - (*value)?) / (high - low));
        Some(format!(" {} {}", tenths(x), tenths(y)))
    };
    let points: String = values.iter().enumerate().filter_map(point).collect();
    if points.is_empty() { points } else { format!("M{points}h0") }
}

impl Chart {
    pub fn new(Trend { periods, shifts, .. }: &Trend) -> Option<Self> {
        let nets: Vec<(usize, Estimate)> =
            periods.iter().enumerate().filter_map(|(at, own)| Some((at, own.split.net?))).collect();
        let values = || nets.iter().map(|(_, net)| net.value);
        let (least, most) = (values().reduce(f64::min)? - 0.05, values().reduce(f64::max)? + 0.05);
        let step = [0.05, 0.1, 0.2, 0.25].into_iter().find(|step| most - least <= 5.0 * step).unwrap_or(0.5);
        let (low, high) = ((least.max(-1.0) / step).floor() as i32, (most.min(1.0) / step).ceil() as i32);
        let y = |net: f64| tenths((100.0 * (f64::from(high) - net / step) / f64::from(high - low)).clamp(0.0, 100.0));
        let edge = |at: usize| tenths(100.0 * at as f64 / periods.len() as f64);
        let x = |at: usize| tenths((edge(at) + edge(at + 1)) / 2.0);

        let (mut line, mut band) = (String::new(), String::new());
        // A period with no rows leaves a gap.
        for run in nets.chunk_by(|a, b| a.0 + 1 == b.0) {
            let path =
                |end: fn(&Estimate) -> f64| run.iter().map(move |(at, net)| format!("{} {} ", x(*at), y(end(net))));
            line.extend(["M".to_owned()].into_iter().chain(path(|net| net.value)));
            band.extend(["M".to_owned()].into_iter().chain(path(|net| net.high)).chain(path(|net| net.low).rev()));
        }
        let starts = [0].into_iter().chain(shifts.iter().map(|shift| shift.period));
        let ends = shifts.iter().map(|shift| shift.period).chain([periods.len()]);
        let splits =
            shifts.first().map(|first| &first.before).into_iter().chain(shifts.iter().map(|shift| &shift.after));
        let level = |((start, end), net): ((usize, usize), Estimate)| {
            format!("M{} {}H{}", edge(start), y(net.value), edge(end))
        };
        let labelled =
            (0..periods.len()).skip(periods.len() / (2 * DATE_LABELS)).step_by(periods.len().div_ceil(DATE_LABELS));
        let most_rows = periods.iter().map(|own| own.split.rows).max()?;
        Some(Self {
            line,
            band,
            levels: starts.zip(ends).zip(splits.filter_map(|split| split.net)).map(level).collect(),
            dots: nets.iter().map(|&(at, net)| (at, x(at), y(net.value))).collect(),
            y_ticks: (low..=high).map(|tick| f64::from(tick) * step).map(|net| (y(net), points(net))).collect(),
            x_ticks: labelled.map(|at| (x(at), periods[at].name.clone())).collect(),
            marks: shifts.iter().map(|shift| edge(shift.period)).collect(),
            volumes: periods.iter().map(|own| tenths(100.0 * own.split.rows as f64 / most_rows as f64)).collect(),
            most_rows,
        })
    }
}
