//! The things that people judge.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use rayon::prelude::*;
use sentira_core::opinions::{Act, OpinionReader, Polarity, Topics};
use serde::Serialize;

use crate::{
    groups::short_name,
    input::Options,
    phrases::Index,
    quote::Quote,
    split::{Estimate, Split, rounded},
    trend::Stretches,
};

/// Finding opinions takes a parse, so of more text than this a sample is read.
const SAMPLE_BYTES: usize = 2_000_000;
const MOST_ASPECTS: usize = 15;
const MOST_TOPICS: usize = 50;

/// The things that are judged most often.
#[derive(Clone, Debug, Serialize)]
pub struct Aspects {
    /// How many rows were read for them: those that were scored, or a sample.
    pub rows: usize,
    /// The commonest first.
    pub aspects: Vec<Aspect>,
}

/// One of them.
#[derive(Clone, Debug, Serialize)]
pub struct Aspect {
    /// Its topic.
    pub name: String,
    /// How many opinions there are of it.
    pub mentions: usize,
    /// How they divide. Its `rows` count opinions.
    pub sentiment: Split,
    /// How many are suggestions or requests.
    pub suggestions: usize,
    /// Net sentiment in each of up to six equal stretches of time; empty with no dates.
    pub trend: Vec<Option<f64>>,
    /// That of the later half less that of the earlier, if chance does not explain it.
    pub change: Option<f64>,
    /// The surest complaint and the surest praise.
    pub quotes: Vec<Quote>,
}

struct Mention {
    row: usize,
    field: usize,
    clause: Range<usize>,
    aspect: Range<usize>,
    polarity: Polarity,
    confidence: f64,
    act: Act,
}

impl Aspects {
    /// `None` if the built-in model lends no model of targets.
    pub(crate) fn new(index: &Index, scored: &[usize], stretches: &Stretches, options: &Options) -> Option<Self> {
        let scoring = index.scoring;
        let topics = options.topics.as_ref().map(|own| Topics::new(scoring.builtin, own));
        let reader = || Some(OpinionReader::new(scoring.builtin, topics.as_ref())?.following(scoring.analyzer()));
        reader()?;
        let bytes: usize = scored.iter().flat_map(|&row| scoring.rows.texts_of(row)).map(str::len).sum();
        let (share, mut rng) = (SAMPLE_BYTES as f64 / bytes as f64, fastrand::Rng::with_seed(0));
        let rows = Vec::from_iter(scored.iter().copied().filter(|_| options.reads_all_aspects || rng.f64() < share));
        let read = |reader: &mut Option<OpinionReader>, &row: &usize| {
            let opinions = reader.as_mut().map(|own| own.read(&scoring.rows.texts_of(row))).unwrap_or_default();
            Vec::from_iter(opinions.all.into_iter().filter_map(|own| {
                let (field, clause, aspect) = (own.clause.field, own.clause.bytes, own.aspect?.bytes);
                Some((
                    own.topic?,
                    Mention {
                        row,
                        field,
                        clause,
                        aspect,
                        polarity: own.polarity,
                        confidence: own.confidence,
                        act: own.act,
                    },
                ))
            }))
        };
        let mut by_topic = BTreeMap::<String, Vec<Mention>>::new();
        for (topic, mention) in
            rows.par_iter().with_min_len(64).map_init(reader, read).flatten_iter().collect::<Vec<_>>()
        {
            by_topic.entry(topic).or_default().push(mention);
        }
        let mut all = Vec::from_iter(by_topic.into_iter().filter(|(_, own)| topics.is_some() || own.len() > 1));
        all.sort_by_key(|(_, own)| Reverse(own.len()));
        all.truncate(if topics.is_some() { MOST_TOPICS } else { MOST_ASPECTS });
        Some(Self {
            rows: rows.len(),
            aspects: all.iter().map(|(name, own)| Aspect::new(index, stretches, name, own)).collect(),
        })
    }
}

impl Aspect {
    fn new(Index { scoring, verdicts, .. }: &Index, stretches: &Stretches, name: &str, mentions: &[Mention]) -> Self {
        let sides = [Polarity::Negative, Polarity::Neutral, Polarity::Positive];
        let of_side = |side| mentions.iter().filter(move |own| own.polarity == side);
        let quote = |side| {
            let own = of_side(side).max_by(|a, b| a.confidence.total_cmp(&b.confidence))?;
            let text = &scoring.rows.texts[own.field].cells[own.row];
            let shown = own.clause.start.min(own.aspect.start)..own.clause.end.max(own.aspect.end);
            Some(scoring.quote(own.row, &verdicts[own.row]).around(text, shown, own.aspect.clone()))
        };
        let counts = stretches.tally(mentions.iter().map(|own| (own.row, own.polarity as usize)));
        let net =
            |counts: &[[usize; 3]]| Split::of_sides([0, 1, 2].map(|side| counts.iter().map(|own| own[side]).sum())).net;
        let (earlier, later) = counts.split_at(counts.len() / 2);
        let is_real = |(a, b): &(Estimate, Estimate)| a.high < b.low || b.high < a.low;
        Self {
            name: short_name(name),
            mentions: mentions.len(),
            sentiment: Split::of_sides(sides.map(|side| of_side(side).count())),
            suggestions: mentions.iter().filter(|own| own.act != Act::Judgement).count(),
            trend: counts.chunks(1).map(|own| Some(net(own)?.value)).collect(),
            change: net(earlier)
                .zip(net(later))
                .filter(is_real)
                .map(|(before, after)| rounded(after.value - before.value)),
            quotes: [Polarity::Negative, Polarity::Positive].into_iter().filter_map(quote).collect(),
        }
    }
}
