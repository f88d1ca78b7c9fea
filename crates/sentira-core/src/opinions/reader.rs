//! Reads a text's opinions.

use std::{collections::BTreeMap, ops::Range};

use super::{
    Opinions,
    aspects::{Candidate, Link, nouns},
    clauses::Clauses,
    cues::Cues,
    judge::{ClauseScorer, SentenceReader},
    tree::Tree,
};
use crate::{
    lexicon::{Categories, Categorizer, Matches},
    model::{Analyzer, Model, Scorer, Spanner},
    rules::Workspace,
    syntax::Parsing,
    text::Language,
};

/// The topics that opinions are limited to, each with the words that name it.
#[derive(Clone)]
pub struct Topics(Categorizer);

impl Topics {
    /// Ready for any model that reads text as this one does.
    pub fn new(model: &Model, topics: &Categories) -> Self {
        Self(Categorizer::new(&model.text, topics, |_| true))
    }
}

/// Finds opinions, reusing its memory from one text to the next. Make one for each thread.
pub struct OpinionReader<'m> {
    judge: ClauseScorer<'m>,
    topics: Option<&'m Topics>,
    languages: BTreeMap<Language, Option<(Parsing<'static>, Cues)>>,
    workspace: Workspace,
    matches: Matches,
}

impl<'m> OpinionReader<'m> {
    /// `None` unless the model lends one of targets, as the built-in one does.
    pub fn new(builtin: &'m Model, topics: Option<&'m Topics>) -> Option<Self> {
        let judge = ClauseScorer { plain: Analyzer::new(builtin), aimed: Scorer::new((builtin.lender().targets)()?) };
        let (languages, workspace, matches) = Default::default();
        Some(Self { judge, topics, languages, workspace, matches })
    }

    /// Takes on an analyser's language; and if its model is the built-in one, any overlay.
    pub fn following(mut self, analyzer: Analyzer<'m>) -> Self {
        let [own, other] = [&self.judge.plain, &analyzer].map(Analyzer::model);
        let is_alike =
            own.vocabulary.is_shared_with(&other.vocabulary) && other.trained.is_none() && other.network.is_some();
        self.judge.plain =
            if is_alike && !other.needs_target() { analyzer } else { self.judge.plain.told_as(&analyzer) };
        self
    }

    /// The opinions in a text's fields. One in a language with no built-in parser has none.
    pub fn read<'t>(&mut self, fields: &[&'t str]) -> Opinions<'t> {
        let mut opinions = Opinions::default();
        fields.iter().enumerate().for_each(|(field, text)| self.read_field(Spanner::new(field, text), &mut opinions));
        opinions
    }

    fn read_field<'t>(&mut self, mut spanner: Spanner<'t>, out: &mut Opinions<'t>) {
        let Self { judge, topics, languages, workspace, matches } = self;
        let (text, model) = (spanner.text, judge.plain.scorer.model);
        let Some(language) = judge.plain.analyze(text).language else { return };
        let tools = || Some((Parsing::new((model.lender().parser)(language)?), Cues::of(language, &model.text)?));
        let Some((parsing, cues)) = languages.entry(language).or_insert_with(tools) else { return };
        judge.plain.fields.set_language(Some(language));
        let (first, mut start) = (out.paragraphs.len(), 0);
        for line in text.split_inclusive('\n') {
            let bytes = start + line.len() - line.trim_start().len()..start + line.trim_end().len();
            out.paragraphs.extend(line.contains(char::is_alphanumeric).then(|| spanner.span(bytes)));
            start += line.len();
        }
        let doc = judge.plain.fields.doc();
        // Most of the time is the parser's, and a text with none of the topics needs none.
        if topics.is_some_and(|own| own.0.find(doc, 0..doc.tokens().len(), matches).next().is_none()) {
            return;
        }
        parsing.for_each_sentence(text, |sentence, _| {
            let (tree, fields) = (Tree::new(&sentence), &judge.plain.fields);
            let tokens = fields.tokens_of(0, sentence.start..sentence.start + sentence.text.len());
            let placed = |tokens: Range<usize>| {
                let bytes = fields.span(&[text], tokens).1;
                let before = |offset: usize| tree.words.partition_point(|own| sentence.start + own.span.end <= offset);
                (before(bytes.start)..(before(bytes.end - 1) + 1).min(tree.words.len()), bytes)
            };
            workspace.found.clear();
            cues.cascade.run(fields.doc(), tokens.clone(), workspace);
            let marks = workspace
                .found
                .iter()
                .map(|own| (&*cues.cascade.rules.labels()[own.label], placed(own.tokens.clone()).0));
            let clauses = Clauses::new(&tree, cues, &Vec::from_iter(marks.filter(|own| !own.1.is_empty())));
            let candidates = match topics {
                Some(Topics(topics)) => {
                    Vec::from_iter(topics.find(fields.doc(), tokens, matches).filter_map(|(tokens, topic)| {
                        let (words, bytes) = placed(tokens);
                        Some(Candidate {
                            word: words.last()?,
                            bytes,
                            topic: topics.name(topic).to_owned(),
                            link: Link::Predicated,
                        })
                    }))
                }
                None => nouns(&tree, cues),
            };
            let paragraph = (first + out.paragraphs[first..].partition_point(|own| own.bytes.start <= sentence.start))
                .saturating_sub(1);
            let mut sentence =
                SentenceReader { judge, spanner: &mut spanner, tree: &tree, clauses: &clauses, language, paragraph };
            sentence.read(&candidates, topics.is_none(), &mut out.all);
        });
    }
}
