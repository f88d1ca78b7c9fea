//! Chooses a data set's parsers, and parses each of its rows once.

use std::sync::Arc;

use rayon::prelude::*;

use super::{TrainError, corpus::Corpus};
use crate::{
    features::{Parsers, TreeReader},
    recipe::Recipe,
    syntax::Parser,
    text::{Fields, Trees},
};

pub(crate) struct Parses {
    pub parsers: Parsers,
    pub rows: Vec<Trees>,
}

impl Parses {
    pub fn new(corpus: &Corpus, recipe: &Recipe) -> Result<Self, TrainError> {
        let Corpus { base, dataset, .. } = corpus;
        let parsers = Parsers(match &recipe.parser {
            Some(name) => vec![(0, base.named_parser(name)?)],
            None => built_in(corpus),
        });
        let parse = |(fields, reader): &mut (Fields, TreeReader), row: usize| {
            let texts = dataset.texts(row);
            corpus.read(row, fields);
            reader.read(&base.text, fields.whole(&texts), fields.doc(), dataset.parse(row), corpus.rows[row].language)
        };
        let memory = || (Fields::default(), TreeReader::new(&parsers));
        let rows: Option<_> = (0..corpus.rows.len()).into_par_iter().with_min_len(32).map_init(memory, parse).collect();
        let problem = "the recipe needs a parse, and no built-in parser knows the rows' language; make one with `sentira train-parser`, and name it with --parser";
        Ok(Self { rows: rows.ok_or(TrainError(problem.to_owned()))?, parsers })
    }
}

/// Those of the rows' languages, the commonest first; none if that has none.
fn built_in(corpus: &Corpus) -> Vec<(usize, Arc<Parser>)> {
    let parser = |class: usize| Some((class, corpus.base.lent_parser(*corpus.base.settings.languages.get(class)?)?));
    let classes = corpus.usual_classes();
    parser(classes[0]).map_or_else(Vec::new, |_| classes.into_iter().filter_map(parser).collect())
}
