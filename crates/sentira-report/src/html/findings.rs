//! The few sentences that open a report.

use super::words::{counted, points, quoted, ratio, whole_percent};
use crate::{Comparison, Group, Report, Trend};

const PHRASES_NAMED: usize = 3;

impl Report {
    /// What a reader in a hurry should know, a sentence for each thing.
    pub fn findings(&self) -> Vec<String> {
        let Self { overall, rows, .. } = self;
        let scored = counted(overall.rows, "scored row");
        let [negative, neutral, positive] = overall.sides().map(|rows| whole_percent(ratio(rows, overall.rows)));
        let mut findings = vec![match (overall.net, overall.labels.iter().max_by_key(|own| own.rows)) {
            (Some(_), _) => format!("Of {scored}, {negative} are negative, {neutral} neutral and {positive} positive."),
            (None, Some(top)) => {
                format!("Of {scored}, the most usual label is “{}”, on {}.", top.label, whole_percent(top.share.value))
            }
            (None, None) => format!("None of the {} could be scored.", counted(rows.total, "row")),
        }];
        if overall.rows > 0 && 10 * (rows.unsupported_language + rows.bad) >= rows.total {
            let share = whole_percent(ratio(rows.unsupported_language + rows.bad, rows.total));
            findings.push(format!("Another language or a fault kept {share} of the rows from being scored."));
        }
        for (theme, verb) in self.themes.iter().zip(["complain of", "praise"]) {
            if overall.net.is_some() && !theme.phrases.is_empty() {
                let phrases = quoted(theme.phrases.iter().take(PHRASES_NAMED).map(|phrase| &phrase.text));
                findings.push(format!("People {verb} {phrases}."));
            }
        }
        findings.extend(self.trend.as_ref().filter(|_| overall.net.is_some()).and_then(largest_shift));
        findings.extend(self.comparison.as_ref().and_then(extremes));
        findings
    }
}

fn largest_shift(trend: &Trend) -> Option<String> {
    let Some(shift) = trend.shifts.iter().max_by(|a, b| a.change.abs().total_cmp(&b.change.abs())) else {
        return (trend.periods.len() > 1).then(|| "No shift over time stands out from chance.".to_owned());
    };
    let [before, after] = [shift.before.net?, shift.after.net?].map(|net| points(net.value));
    let why = match (shift.grew.first(), shift.faded.first()) {
        _ if shift.is_of_the_mix() => ", mostly as the mix of groups changed".to_owned(),
        (Some(phrase), faded) if faded.is_none_or(|own| own.log_likelihood <= phrase.log_likelihood) => {
            format!(", with more talk of “{}”", phrase.text)
        }
        (_, Some(phrase)) => format!(", with less talk of “{}”", phrase.text),
        (_, None) => String::new(),
    };
    let (verb, when) = (if shift.change < 0.0 { "fell" } else { "rose" }, trend.when(shift.period));
    let which = if trend.shifts.len() > 1 {
        format!(" That is the largest of {} shifts.", trend.shifts.len())
    } else {
        String::new()
    };
    Some(format!("Net sentiment {verb} from {before} to {after} {when}{why}.{which}"))
}

/// The group that is surely highest and the one that is surely lowest, so that a tiny one is neither.
fn extremes(comparison: &Comparison) -> Option<String> {
    let nets = || comparison.groups.iter().filter_map(|group: &Group| Some((&group.name, group.split.net?)));
    let (best, high) = nets().max_by(|a, b| a.1.low.total_cmp(&b.1.low))?;
    let (worst, low) = nets().min_by(|a, b| a.1.high.total_cmp(&b.1.high))?;
    // The best and worst of many groups differ by chance too; this is close to Tukey's bound.
    let pairs = (nets().count() * (nets().count() - 1) / 2) as f64;
    let reach = (high.high - high.low).hypot(low.high - low.low) / 2.0 * (1.0 + 0.15 * pairs.ln());
    (pairs > 0.0).then(|| match high.value - low.value > reach {
        true => format!(
            "Net sentiment runs from {} for “{best}” to {} for “{worst}”.",
            points(high.value),
            points(low.value)
        ),
        false => format!("No “{}” is clearly ahead of another.", comparison.column),
    })
}
