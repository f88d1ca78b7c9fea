//! An encoder in a model: as the whole of it, or for features beside its own.

use std::{ops::Range, sync::Arc};

use super::{Card, Head, Model, Trained, lexical::LENIENCE};
use crate::{
    features::{Acceptance, Encoded, Encoder, LANGUAGE_CLASSES, Language, Lists, Unit, passage},
    labels::{LabelError, Labels, polarity},
    linear::{Decoder, Linear},
    recipe::{Classifier, Recipe},
    text::Doc,
};

/// A text is explained by reading it again in parts, which are cut between at most this many runs of words.
const MOST_RUNS: usize = 32;

impl Model {
    /// A model whose logits are a classifier's, one for each of `names`. It reads text as this one does, refuses
    /// no language, and has no file of its own. A lone logit is for its name against all else.
    pub fn of_classifier(
        &self,
        card: Card,
        classifier: Arc<dyn Encoder>,
        names: &[String],
        is_multi_label: bool,
    ) -> Result<Self, LabelError> {
        let (labels, logits) = match names {
            [only] => {
                let other = match polarity(only) {
                    Some(1) => "negative".to_owned(),
                    Some(-1) => "positive".to_owned(),
                    _ => format!("not {only}"),
                };
                Labels::of_classifier(&[only.clone(), other], false)?
            }
            _ => Labels::of_classifier(names, is_multi_label)?,
        };
        let is_of = |label: usize, logit: usize| f32::from(u8::from(logits[label] == logit));
        // Of two classes, only the second has an output.
        let weight = |logit, output| {
            if labels.outputs() == 1 { is_of(1, logit) - is_of(0, logit) } else { is_of(output, logit) }
        };
        let (outputs, weight) = (labels.outputs(), &weight);
        let mut linear = Linear::dense(Lists::none(&self.text), Vec::new(), vec![0.0; outputs]);
        linear.layout.encoded =
            (0..names.len()).flat_map(|logit| (0..outputs).map(move |output| weight(logit, output))).collect();
        let classifiers = vec![Classifier { encoded: true, ..Classifier::default() }];
        let recipe = Recipe { task: Some(labels.task()), classifiers, ..Recipe::default() }.with_encoder(classifier);
        let acceptance = Acceptance { classes: [true; LANGUAGE_CLASSES], scripts: !0, ..self.builtin_acceptance() };
        let head = Head {
            fields: Vec::new(),
            acceptance,
            decoder: Decoder { lean: vec![0.0; outputs], spread: 1.0 },
            encoder: None,
        };
        Ok(Self { card, trained: Some(Trained::of_weights(recipe, head, linear)), labels, ..self.bare() })
    }

    /// The same classifier, but refusing texts that are plainly in none of these languages, if it can tell them all.
    pub fn only_for(mut self, codes: &[&str]) -> Self {
        let class = |code: &&str| {
            self.settings.languages.iter().position(|&own| code.parse::<Language>().is_ok_and(|code| code == own))
        };
        let classes = codes.iter().map(class).collect::<Option<Vec<_>>>().filter(|own| !own.is_empty());
        if let Some((trained, classes)) = self.trained.as_mut().zip(classes) {
            trained.head.acceptance.classes = std::array::from_fn(|class| classes.contains(&class));
            trained.head.acceptance.margin += LENIENCE;
        }
        self
    }

    /// The transformer that it is, or whose states it was trained on.
    #[inline]
    pub fn encoder(&self) -> Option<&dyn Encoder> {
        self.recipe()?.encoder()
    }

    /// Whether it may run a transformer, which takes a thousand times as long as anything else. See [`Analyzer::preview`](super::Analyzer::preview).
    pub fn is_slow(&self) -> bool {
        self.encoder().is_some() || self.escalation().is_some_and(Self::is_slow)
    }
}

/// An encoder at work on one text after another.
pub(crate) struct Encoding<'m> {
    encoder: &'m dyn Encoder,
    /// The text whose tokens are being scored.
    pub typed: String,
    pub known: Arc<Encoded>,
    /// During a preview, the passages that have been asked for.
    wanted: Option<Vec<String>>,
}

impl<'m> Encoding<'m> {
    pub fn new(encoder: &'m dyn Encoder) -> Self {
        Self { encoder, typed: String::new(), known: Arc::default(), wanted: None }
    }

    /// From now on it only notes what it is asked for, and answers with zeros.
    pub fn listen(&mut self) {
        self.wanted = Some(Vec::new());
    }

    pub fn is_listening(&self) -> bool {
        self.wanted.is_some()
    }

    /// Encodes all that it noted at once.
    pub fn catch_up(&mut self) {
        if let Some(wanted) = self.wanted.take().filter(|own| own.iter().any(|text| self.known.get(text).is_none())) {
            self.known = Encoded::new(self.encoder, wanted, &self.known).into();
        }
    }

    pub fn numbers(&mut self, doc: &Doc, fields: &[Range<usize>]) -> Vec<f32> {
        let text = passage(&self.typed, doc, fields, 0..0);
        match &mut self.wanted {
            Some(wanted) => {
                wanted.push(text);
                vec![0.0; self.encoder.width()]
            }
            None => self.known.get(&text).map_or_else(|| self.encoder.encode(&[&text]), <[f32]>::to_vec),
        }
    }

    /// Shares the `value` of the fields' numbers among `units`. Words that each settle the matter hide one another, so a word's
    /// share is the mean of what it adds to the words before it, to those after it, and to both.
    pub fn shares(
        &mut self,
        doc: &Doc,
        units: &[Unit],
        fields: &[Range<usize>],
        value: impl Fn(&[f32]) -> f64,
    ) -> Vec<f64> {
        let total = value(&self.numbers(doc, fields));
        let runs = Vec::from_iter(units.chunks(units.len().div_ceil(MOST_RUNS).max(1)));
        let tokens = Vec::from_iter(runs.iter().map(|run| run[0].tokens().start..run[run.len() - 1].tokens().end));
        let gaps = tokens.iter().flat_map(|own| [own.start..doc.tokens().len(), 0..own.end, own.clone()]);
        let texts = Vec::from_iter(gaps.map(|gap| passage(&self.typed, doc, fields, gap)));
        let encoded = Encoded::new(self.encoder, texts.clone(), &self.known);
        let values = Vec::from_iter(
            texts.iter().map(|text| encoded.get(text).filter(|_| !text.trim().is_empty()).map_or(0.0, &value)),
        );
        let values = values.as_chunks::<3>().0;
        let added = |run: usize| {
            let [before, after, around] = values[run];
            let with_before = values.get(run + 1).map_or(total, |next| next[0]);
            let with_after = values[..run].last().map_or(total, |last| last[1]);
            (with_before - before + with_after - after + total - around) / 3.0
        };
        let shares = Vec::from_iter((0..runs.len()).map(added));
        // What is still missing goes to those that pull its way.
        let missing = total - shares.iter().sum::<f64>();
        let claim = |share: f64| (share * missing.signum()).max(1e-9);
        let claims: f64 = shares.iter().map(|&own| claim(own)).sum();
        let whole = shares.iter().map(|&own| own + missing * claim(own) / claims);
        runs.iter().zip(whole).flat_map(|(run, own)| std::iter::repeat_n(own / run.len() as f64, run.len())).collect()
    }
}
