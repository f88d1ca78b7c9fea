//! Chapter 8: entity bias.

use anyhow::Result;
use sentira::{
    Dataset, TermStatistics, Trainer, builtin,
    experiment::{BiasScores, BiasSplits, Normalisations, Quota},
};

use super::{Published, Tables, beside, markdown};
use crate::data::{Data, Row, dataset_with_entities, recipe};

const RECIPES: [&str; 4] = ["unigram-binary", "unigram-delta", "bigram-binary", "bigram-delta"];
const NORMALISATIONS: [&str; 4] = ["", "-avgtf", "-ep", "-comb"];
const DRAWS: u64 = 5;
const EXCLUDED_GROUPS: usize = 20;
const TERMS_LISTED: usize = 16;
const LISTED_TERM_ROWS: u32 = 10;

/// Each table of product reviews, with the set that stands in for the thesis's.
const PRODUCTS: [(&str, &str); 4] =
    [("8.6", "ru-livelib-books"), ("8.7", "es-muchocine"), ("8.8", "en-yelp-10k"), ("8.9", "en-amazon-cameras")];

/// For each recipe and normalisation: unbiased, minor, minor excluded, major and major excluded.
type Scores = [[[f64; 5]; 4]; 4];

pub fn tables(data: &Data, published: &Published) -> Result<Tables> {
    let mut tables = Vec::new();
    let mut by_set = Vec::new();
    for (table, name) in [("8.4", "en-imdb")].into_iter().chain(PRODUCTS) {
        let mut rows = data.pooled(name)?;
        rows.retain(Row::is_polar);
        let (reviews, quota) =
            (dataset_with_entities(&rows)?, if table == "8.4" { Quota::FILMS } else { Quota::PRODUCTS });
        let first = BiasSplits::draw(&reviews, Some(quota), 0)?;
        if table == "8.4" {
            tables.push(("8.2", terms(&first)?));
        }
        let scores = measure(&reviews, quota)?;
        let title = format!("{name}, {} entities", first.entities());
        let lines = (0..16).map(|line| {
            let [unbiased, minor, _, major, _] = scores[line / 4][line % 4];
            (
                format!("`{}{}`", RECIPES[line / 4], NORMALISATIONS[line % 4]),
                beside([unbiased, minor, major], &published[table][line]),
            )
        });
        tables.push((table, markdown(&[&title, "Unbiased", "Minor", "Major"], lines)));
        by_set.extend(RECIPES.iter().zip(scores).map(|(recipe, [plain, ..])| (format!("{name}, `{recipe}`"), plain)));
    }
    let lines = by_set.into_iter().zip(&published["8.3"]).map(|((name, scores), paper)| (name, beside(scores, paper)));
    tables.push(("8.3", markdown(&["", "Unbiased", "Minor", "Minor excluded", "Major", "Major excluded"], lines)));
    Ok(tables)
}

fn measure(reviews: &Dataset, quota: Quota) -> Result<Scores> {
    let mut means = Scores::default();
    for seed in 0..DRAWS {
        let splits = BiasSplits::draw(reviews, Some(quota), seed)?;
        for (name, means) in RECIPES.iter().zip(&mut means) {
            let trainer = Trainer::new(builtin(), &splits.dataset, &recipe(name)?)?;
            // Only Table 8.3 has the excluded splits, and it has no normalisation.
            let Normalisations { average_tf, entity_proportion, both, .. } = Normalisations::new(&splits, &trainer, 0);
            for (means, own) in
                means.iter_mut().zip([splits.score(&trainer, EXCLUDED_GROUPS), average_tf, entity_proportion, both])
            {
                let BiasScores { unbiased, minor, minor_excluded, major, major_excluded } = own;
                let scores = [unbiased, minor, minor_excluded, major, major_excluded];
                means.iter_mut().zip(scores).for_each(|(mean, score)| *mean += score / DRAWS as f64);
            }
        }
    }
    Ok(means)
}

/// The unigrams at each end of each measure, in the minor split's training rows.
fn terms(splits: &BiasSplits) -> Result<String> {
    let trainer = Trainer::new(builtin(), &splits.dataset, &recipe(RECIPES[0])?)?;
    let terms = trainer.term_statistics(&splits.splits()[1].train, LISTED_TERM_ROWS);
    let top = |measure: fn(&TermStatistics) -> f32, sign: f32| {
        let mut sorted: Vec<_> = terms.iter().collect();
        sorted.sort_by(|a, b| (sign * measure(b)).total_cmp(&(sign * measure(a))).then(b.rows.cmp(&a.rows)));
        Vec::from_iter(sorted.iter().take(TERMS_LISTED).map(|own| format!("{} {:.2}", own.term, measure(own))))
    };
    let (average, proportion) = (|own: &TermStatistics| own.average_tf, |own: &TermStatistics| own.entity_proportion);
    let columns = [top(average, 1.0), top(average, -1.0), top(proportion, 1.0), top(proportion, -1.0)];
    let lines = (0..TERMS_LISTED)
        .map(|line| ((line + 1).to_string(), columns.iter().map(|column| column[line].clone()).collect()));
    Ok(markdown(&["", "Highest average tf", "Lowest", "Highest entity proportion", "Lowest"], lines))
}
