//! Chooses a data set's normalisers, and normalises each of its rows once.

use rayon::prelude::*;

use super::{TrainError, corpus::Corpus};
use crate::{
    features::Units,
    model::Scorer,
    normalize::{Change, Normalizers, Stage},
    recipe::Recipe,
    text::Fields,
};

#[derive(Default)]
pub(crate) struct Revisions {
    pub normalizers: Normalizers,
    /// Empty if there is no normaliser.
    rows: Vec<Vec<Change>>,
}

impl Revisions {
    pub fn new(corpus: &Corpus, recipe: &Recipe) -> Result<Self, TrainError> {
        let Corpus { base, dataset, .. } = corpus;
        let built_in = |class: usize| {
            let language = *base.settings.languages.get(class)?;
            Some((Some(language), base.lent_normalizer(language)?))
        };
        let normalizers = Normalizers(match &recipe.normalizer {
            Some(name) => vec![(None, corpus.base.named_normalizer(name)?)],
            None if recipe.normalize => corpus.usual_classes().into_iter().filter_map(built_in).collect(),
            None => return Ok(Self::default()),
        });
        let memory = || (Fields::default(), Units::default(), Scorer::new(base), Stage::new(&normalizers));
        let rows = (0..corpus.rows.len()).into_par_iter().with_min_len(256).map_init(
            memory,
            |(fields, units, scorer, stage), row| {
                let texts = dataset.texts(row);
                fields.read(&base.text, &texts, texts.len());
                Some(stage.as_mut()?.changes(fields.whole(&texts), scorer.language_of(fields.doc(), units)).to_vec())
            },
        );
        Ok(Self { rows: rows.collect::<Option<_>>().unwrap_or_default(), normalizers })
    }

    pub fn of(&self, row: usize) -> &[Change] {
        self.rows.get(row).map_or(&[], Vec::as_slice)
    }
}
