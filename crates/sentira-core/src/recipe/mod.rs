//! Recipes: everything that decides what `train` makes of some rows.

mod ablation;
mod classifier;
mod hierarchy;

use std::{collections::BTreeMap, fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

pub use crate::features::{FromLexicon, Negation};
use crate::{
    features::{Encoder, Language},
    labels::{LabelOptions, Task},
    lexicon::{Categories, Lexicon},
    rules::Rules,
};
pub use classifier::{Classifier, Learner, Weight};

const MOST_CLASSIFIERS: usize = 64;

/// How to train a model. It parses from TOML, and displays as TOML with every default spelt out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// What it is for.
    pub description: String,
    /// The task; inferred from the labels if absent.
    pub task: Option<Task>,
    /// Ratings are grouped into this many classes: 2, 3 or 5.
    pub classes: Option<usize>,
    /// The labels from lowest to highest, where their names do not show it.
    pub order: Vec<String>,
    /// What is done about classes of different sizes.
    pub balance: Balance,
    /// The code to report for a language that is not built in.
    pub language: Option<Language>,
    /// The words that negate. The default covers the five built-in languages.
    pub negators: Vec<String>,
    /// Whether texts are normalised first, by the built-in normalisers of the rows' languages.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub normalize: bool,
    /// In place of those: a normaliser's file, or a built-in one's language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normalizer: Option<String>,
    /// For features that need a parse: a parser's file, or a built-in one's language. By default, the
    /// built-in ones of the rows' languages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parser: Option<String>,
    /// For features from a lexicon: its file, or a built-in one's language. By default, the built-in
    /// ones of the rows' languages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lexicon: Option<NamedLexicon>,
    /// The lexicon's terms that weigh 1.6 times the usual.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strong: Vec<String>,
    /// For classifiers that are `encoded`: a transformer's folder, or its `hf:` name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoder: Option<NamedEncoder>,
    /// For `categories`, `buckets` and rules: words in named categories. They come from files that its user names.
    #[serde(skip)]
    pub categories: Arc<Categories>,
    /// Rules that decide beside the classifiers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    /// Whether it is for the sentiment towards a target. Training sets this if the rows have targets.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub target: bool,
    /// Decides the folds and the order in which rows are visited.
    pub seed: u64,
    /// Each node's children, which are nodes or labels.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hierarchy: BTreeMap<String, Vec<String>>,
    /// One classifier, or several that are blended with weights that validation chooses.
    #[serde(rename = "classifier")]
    pub classifiers: Vec<Classifier>,
}

/// A recipe's lexicon. In TOML it is its name alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NamedLexicon {
    /// A file's name, or a language's code.
    pub name: String,
    /// What the file holds. A built-in lexicon needs none.
    #[serde(skip)]
    pub read: Option<Arc<Lexicon>>,
}

/// A recipe's encoder. In TOML it is its name alone.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NamedEncoder {
    /// What opens it.
    pub name: String,
    /// The encoder, once it has been opened.
    #[serde(skip)]
    pub opened: Option<Arc<dyn Encoder>>,
}

impl From<Arc<dyn Encoder>> for NamedEncoder {
    fn from(encoder: Arc<dyn Encoder>) -> Self {
        Self { name: encoder.name().to_owned(), opened: Some(encoder) }
    }
}

impl PartialEq for NamedEncoder {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for NamedEncoder {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(formatter)
    }
}

/// What is done about classes of different sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Balance {
    /// Nothing.
    #[default]
    None,
    /// Each class's rows cost as much together as any other's.
    Weights,
    /// Each class is cut to the size of the smallest (Pak 2012, section 10.2.1).
    Sample,
    /// Validation chooses how far the decision leans towards rare labels.
    Thresholds,
}

/// A recipe that cannot be used. The message says why, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RecipeError(String);

impl Default for Recipe {
    fn default() -> Self {
        Self {
            description: String::new(),
            task: None,
            classes: None,
            order: Vec::new(),
            balance: Balance::None,
            language: None,
            negators: include_str!("negators.txt").split_whitespace().map(str::to_owned).collect(),
            normalize: false,
            normalizer: None,
            parser: None,
            lexicon: None,
            strong: Vec::new(),
            encoder: None,
            categories: Arc::default(),
            rules: None,
            target: false,
            seed: 0,
            hierarchy: BTreeMap::new(),
            classifiers: Vec::new(),
        }
    }
}

impl Recipe {
    /// The same recipe with none of the built-in model's knowledge.
    pub fn from_scratch(mut self) -> Self {
        self.classifiers.iter_mut().for_each(|classifier| classifier.builtin = false);
        self.classifiers.retain(Classifier::has_features);
        self
    }

    /// Whether it draws on the built-in model's knowledge.
    pub fn uses_builtin(&self) -> bool {
        self.classifiers.iter().any(|classifier| classifier.builtin)
    }

    /// Whether it has lemmas, tags or d-grams.
    pub fn needs_parse(&self) -> bool {
        self.classifiers.iter().flat_map(Classifier::terms).any(|terms| terms.needs_parse())
            || self.rules.as_ref().is_some_and(Rules::needs_parse)
    }

    /// Whether it sees which sentence of its document a text is.
    pub fn uses_position(&self) -> bool {
        self.classifiers.iter().any(|classifier| classifier.position)
    }

    /// Whether it takes features from a lexicon.
    pub fn needs_lexicon(&self) -> bool {
        self.classifiers.iter().any(|classifier| !classifier.from_lexicon.is_empty())
    }

    /// The same recipe with this lexicon. If it took nothing from one, a lone classifier now takes its
    /// scores, and a blend gains a classifier of them.
    pub fn with_lexicon(mut self, lexicon: NamedLexicon) -> Self {
        let from_lexicon = vec![FromLexicon::Scores];
        match (self.needs_lexicon(), &mut self.classifiers[..]) {
            (true, _) => {}
            (false, [only]) => only.from_lexicon = from_lexicon,
            (false, _) => self.classifiers.push(Classifier {
                from_lexicon,
                cost: vec![0.02],
                passes: 10,
                ..Classifier::default()
            }),
        }
        Self { lexicon: Some(lexicon), ..self }
    }

    /// Whether it takes features from an encoder.
    pub fn needs_encoder(&self) -> bool {
        self.classifiers.iter().any(|classifier| classifier.encoded)
    }

    /// Its encoder, if that is needed and has been opened.
    pub fn encoder(&self) -> Option<&dyn Encoder> {
        self.encoder.as_ref().filter(|_| self.needs_encoder())?.opened.as_deref()
    }

    /// The same recipe with this encoder. If it took nothing from one, it gains a classifier of the states.
    pub fn with_encoder(mut self, encoder: Arc<dyn Encoder>) -> Self {
        if !self.needs_encoder() {
            let learner = match self.label_options().task {
                Some(Task::Regression) => Learner::Regression,
                _ => Learner::Svm,
            };
            let cost = vec![0.01, 0.04, 0.16, 0.64];
            self.classifiers.push(Classifier { encoded: true, learner, cost, passes: 10, ..Classifier::default() });
        }
        Self { encoder: Some(encoder.into()), ..self }
    }

    /// What it says of the labels.
    pub fn label_options(&self) -> LabelOptions<'_> {
        let only_regresses = self.classifiers.iter().all(|classifier| classifier.learner == Learner::Regression);
        let several = (!self.hierarchy.is_empty()).then_some(Task::MultiLabel);
        LabelOptions {
            task: self.task.or(several).or(only_regresses.then_some(Task::Regression)),
            classes: self.classes,
            order: &self.order,
        }
    }

    /// Whether its settings are all within their limits.
    pub fn check(&self) -> Result<(), RecipeError> {
        if !(1..=MOST_CLASSIFIERS).contains(&self.classifiers.len()) {
            return Err(RecipeError(format!(
                "it needs from 1 to {MOST_CLASSIFIERS} [[classifier]] tables with features"
            )));
        }
        let mut problems = self.classifiers.iter().zip(1..).filter_map(|(own, number)| Some((number, own.problem()?)));
        let problem = problems.next().map(|(number, problem)| format!("classifier {number}: {problem}"));
        problem.or_else(|| self.hierarchy_problem()).map_or(Ok(()), |problem| Err(RecipeError(problem)))
    }
}

impl FromStr for Recipe {
    type Err = RecipeError;

    fn from_str(text: &str) -> Result<Self, RecipeError> {
        let recipe: Self = toml::from_str(text).map_err(|error| {
            let line =
                1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
            RecipeError(format!("line {line}: {}", with_suggestion(error.message())))
        })?;
        recipe.check().map(|()| recipe)
    }
}

/// Rewrites serde's "unknown field `a`, expected one of `b`, `c`" to name the likeliest one.
fn with_suggestion(message: &str) -> String {
    if message.ends_with("expected a sequence") {
        return "this takes a list: write cost = [1.0], and [[classifier]] with two brackets".to_owned();
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (Some(wrong), true) = (quoted.next(), message.starts_with("unknown ")) else { return message.to_owned() };
    let known: Vec<_> = quoted.collect();
    let is_key = message.starts_with("unknown field");
    let kind = if is_key { "key" } else { "value" };
    let alone = toml::from_str::<Classifier>(&format!("{wrong} = {{}}"));
    let is_classifier_key =
        alone.is_err_and(|error| error.message().starts_with("invalid") || error.message().starts_with("wanted"));
    match nearest(wrong, known.iter().copied()) {
        _ if is_key && is_classifier_key => format!("the key `{wrong}` belongs under a [[classifier]] line"),
        Some(nearest) => format!("unknown {kind} `{wrong}`; did you mean `{nearest}`?"),
        None => format!("unknown {kind} `{wrong}`; choose from {}", known.join(", ")),
    }
}

/// The name that `wrong` is most likely a slip for.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong[..wrong.floor_char_boundary(100)].to_lowercase();
    let scored = names.into_iter().map(|name| (strsim::jaro_winkler(&wrong, name), name));
    scored.filter(|&(likeness, _)| likeness > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&toml::to_string(self).map_err(|_| fmt::Error)?)
    }
}
