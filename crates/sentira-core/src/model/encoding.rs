//! An encoder in a model: as the whole of it, or for features beside its own.

use std::{ops::Range, sync::Arc};

use super::{Card, Head, Model, Trained, lexical::LENIENCE};
use crate::{
    features::{Acceptance, Encoded, Encoder, LANGUAGE_CLASSES, Language, Lists, Unit, passage},
    labels::{LabelError, Labels},
    linear::{Decoder, Linear},
    recipe::{Classifier, Recipe},
    text::Doc,
};

/// A text is explained by reading it again without each of at most this many runs of words.
const MOST_OMISSIONS: usize = 40;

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
            [only] => Labels::of_classifier(&[only.clone(), format!("not {only}")], false)?,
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

    /// Shares the `value` of the fields' numbers among `units`, by how much it falls without each.
    pub fn shares(
        &mut self,
        doc: &Doc,
        units: &[Unit],
        fields: &[Range<usize>],
        value: impl Fn(&[f32]) -> f64,
    ) -> Vec<f64> {
        let (total, runs) =
            (value(&self.numbers(doc, fields)), units.chunks(units.len().div_ceil(MOST_OMISSIONS).max(1)));
        let without =
            |run: &[Unit]| passage(&self.typed, doc, fields, run[0].tokens().start..run[run.len() - 1].tokens().end);
        let texts = Vec::from_iter(runs.clone().map(without));
        let numbers = self.encoder.encode(&Vec::from_iter(texts.iter().map(String::as_str)));
        let mut falls = Vec::from_iter(numbers.chunks(self.encoder.width()).map(|own| total - value(own)));
        // Words that each settle the matter hide one another, so those on the side of the whole take what is missing.
        let sum: f64 = falls.iter().sum();
        let side: f64 = falls.iter().filter(|&fall| fall * total > 0.0).sum();
        let count = falls.len() as f64;
        for fall in &mut falls {
            *fall = match () {
                _ if side == 0.0 => *fall + (total - sum) / count,
                _ if sum / total > 1.0 => *fall * total / sum,
                _ if *fall * total > 0.0 => *fall * (1.0 + (total - sum) / side),
                _ => *fall,
            };
        }
        runs.zip(falls).flat_map(|(run, fall)| std::iter::repeat_n(fall / run.len() as f64, run.len())).collect()
    }
}
