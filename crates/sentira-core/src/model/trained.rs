use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    features::{Acceptance, Encoder, Lists, Negators},
    labels::Labels,
    lexicon::{Categorizer, Matcher},
    linear::{Decoder, Linear, Tree},
    normalize::Normalizers,
    recipe::Recipe,
    storage::{FormatError, KeyFilter, Sections},
    text::TextTables,
};

/// The part of a model that was learnt from a user's rows.
#[derive(Clone)]
pub(crate) struct Trained {
    pub recipe: Recipe,
    pub head: Head,
    /// The flat classifiers.
    pub linear: Linear,
    pub tree: Option<Tree>,
    /// The fingerprints of those rows.
    pub texts: KeyFilter,
    pub normalizers: Normalizers,
}

/// What goes into the weights, and what is made of their outputs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Head {
    pub fields: Vec<String>,
    pub acceptance: Acceptance,
    pub decoder: Decoder,
    /// The hash of the recipe's encoder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoder: Option<String>,
}

impl Trained {
    /// One that remembers no rows.
    pub fn of_weights(recipe: Recipe, head: Head, linear: Linear) -> Self {
        Self { recipe, head, linear, tree: None, texts: KeyFilter::new([], 0), normalizers: Normalizers::default() }
    }

    /// Gives the recipe its encoder, if it needs one and `open` finds the same.
    pub fn find_encoder(
        &mut self,
        open: impl FnOnce(&str) -> Result<Arc<dyn Encoder>, String>,
    ) -> Result<(), FormatError> {
        if self.recipe.needs_encoder() {
            let named = self.recipe.encoder.as_mut().ok_or(FormatError::Damaged("trained.recipe"))?;
            let encoder = named.opened.insert(open(&named.name).map_err(FormatError::Encoder)?);
            if self.head.encoder.as_deref() != Some(encoder.hash()) {
                let name = encoder.name();
                return Err(FormatError::Encoder(format!(
                    "its encoder {name} has changed since it was trained; put the old one back, or train it again"
                )));
            }
        }
        let len = self.recipe.encoder().map_or(0, Encoder::width) * self.linear.layout.bias.len();
        let fits = self.linears().all(|own| len > 0 || own.layout.encoded.is_empty())
            && [0, len].contains(&self.linear.layout.encoded.len());
        fits.then_some(()).ok_or(FormatError::Damaged("linear.layout"))
    }

    pub fn load(sections: &Sections, text: &TextTables, labels: &Labels) -> Result<Self, FormatError> {
        let head: Head = sections.json("trained.head")?;
        if !labels.is_sound() || head.fields.is_empty() || !head.decoder.is_sound(labels) {
            return Err(FormatError::Damaged("trained.head"));
        }
        let recipe: Recipe = sections.json("trained.recipe")?;
        let lexicon = Matcher::load(sections, "trained.lexicon", text)?;
        let signals = Matcher::load(sections, "trained.signals", text)?;
        let categories = Categorizer::load(sections, "trained.categories", text)?;
        let lists = Lists { signals, negators: Negators::new(text, &recipe.negators), lexicon, categories };
        let tree = sections
            .has("tree")
            .then(|| Tree::load(sections, &lists, head.fields.len(), labels.outputs()))
            .transpose()?;
        let linear = Linear::load(sections, lists, head.fields.len(), labels.outputs())?;
        let texts = KeyFilter::load(sections, "trained.texts")?.ok_or(FormatError::Damaged("trained.texts"))?;
        Ok(Self { recipe, head, linear, tree, texts, normalizers: Normalizers::load(sections)? })
    }

    /// The flat classifiers' weights, then each node's.
    pub fn linears(&self) -> impl Iterator<Item = &Linear> {
        [&self.linear].into_iter().chain(self.tree.iter().flat_map(|tree| &tree.nodes))
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_json("trained.recipe", &self.recipe);
        sections.set_json("trained.head", &self.head);
        self.linear.store(sections);
        self.linear.lists.lexicon.iter().for_each(|lexicon| lexicon.store(sections, "trained.lexicon"));
        self.linear.lists.signals.iter().for_each(|signals| signals.store(sections, "trained.signals"));
        self.normalizers.store(sections);
        self.linear.lists.categories.iter().for_each(|own| own.store(sections, "trained.categories"));
        self.tree.iter().for_each(|tree| tree.store(sections));
        self.texts.store(sections, "trained.texts");
    }
}
