//! Finds a recipe, and applies the options that change it.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sentira::{Balance, FormatError, Model, NamedLexicon, Recipe, Task};

use crate::{console::one_of, lexicons, transformers::Arithmetic};

const MAX_RECIPE_BYTES: u64 = 1 << 20;

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Training")]
pub struct Changes {
    /// Use these rows alone, and none of the built-in model's knowledge
    #[arg(long)]
    from_scratch: bool,
    /// What to predict [default: inferred from the labels]
    #[arg(long, value_parser = one_of::<Task>(&["classes", "multi-label", "regression"]))]
    task: Option<Task>,
    /// Group ratings into this many classes
    #[arg(long, value_name = "N", value_parser = PossibleValuesParser::new(["2", "3", "5"]).try_map(|count| count.parse::<usize>()))]
    classes: Option<usize>,
    /// The labels from lowest to highest, which gives them a score
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', allow_hyphen_values = true)]
    order: Vec<String>,
    /// What to do about classes of different sizes
    #[arg(long, value_parser = one_of::<Balance>(&["none", "weights", "sample", "thresholds"]))]
    balance: Option<Balance>,
    /// More words that negate, for a language that is not built in
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    negators: Vec<String>,
    /// Mend the spelling of English and Spanish texts first, in training and in the model
    #[arg(long)]
    normalize: bool,
    /// The same for every text with this normaliser: a file, or a built-in one's language
    #[arg(long, value_name = "FILE|ISO")]
    normalizer: Option<String>,
    /// For d-grams, lemmas and tags: a parser's file, or a built-in one's language [default: the rows' languages]
    #[arg(long, value_name = "FILE|ISO")]
    parser: Option<String>,
    /// Add a sentence encoder's states to the features: hf:OWNER/NAME, or a folder
    #[arg(long, value_name = "MODEL")]
    encoder: Option<String>,
    /// Decides the folds, and the order in which rows are visited [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl Changes {
    /// Whether it changes nothing but the seed.
    pub fn is_plain(&self) -> bool {
        *self == Self { seed: self.seed, ..Self::default() }
    }

    /// Refuses a parser that none of the recipes needs.
    pub fn check_parser(&self, recipes: &[Recipe]) -> Result<()> {
        let is_used = self.parser.is_none() || recipes.iter().any(Recipe::needs_parse);
        anyhow::ensure!(
            is_used,
            "the recipe needs no parser; leave out --parser, or choose one such as --recipe xdgram"
        );
        Ok(())
    }

    /// The named recipe, with these changes.
    pub fn recipe(&self, name: &str, lexicon: Option<NamedLexicon>) -> Result<Recipe> {
        let mut recipe = find(name)?;
        recipe.task = self.task.or(recipe.task);
        recipe.classes = self.classes.or(recipe.classes);
        recipe.balance = self.balance.unwrap_or(recipe.balance);
        recipe.seed = self.seed.map_or(recipe.seed, u64::from);
        recipe.normalize |= self.normalize;
        recipe.normalizer = self.normalizer.clone().or(recipe.normalizer);
        recipe.parser = self.parser.clone().or(recipe.parser);
        recipe.negators.extend_from_slice(&self.negators);
        if !self.order.is_empty() {
            recipe.order.clone_from(&self.order);
        }
        let own =
            Vec::from_iter(recipe.lexicon.iter().filter(|_| lexicon.is_none()).map(|own| own.name.clone().into()));
        if let Some(lexicon) = lexicon.or(lexicons::for_recipe(&own)?) {
            recipe = recipe.with_lexicon(lexicon);
        }
        if let Some(name) = self.encoder.clone().or(recipe.encoder.take().map(|own| own.name)) {
            recipe = recipe.with_encoder(Arithmetic::default().transformers().encoder(name)?);
        }
        let recipe = if self.from_scratch { recipe.from_scratch() } else { recipe };
        recipe.check().with_context(|| format!("cannot use the recipe {name} with --from-scratch"))?;
        Ok(recipe)
    }
}

/// A built-in recipe, or the one in a TOML file or a trained model.
pub fn find(name: &str) -> Result<Recipe> {
    if let Some(recipe) = sentira::recipe(name) {
        return Ok(recipe);
    }
    if !Path::new(name).exists() {
        let recipes = sentira::recipes();
        let nearest = sentira::nearest(name, recipes.iter().map(|(name, _)| name.as_str()));
        let remedy =
            nearest.map_or("`sentira info` lists them".to_owned(), |nearest| format!("did you mean {nearest}?"));
        bail!("{name} is neither a file nor a built-in recipe; {remedy}");
    }
    let read = || {
        let mut bytes = Vec::new();
        File::open(name)?.take(MAX_RECIPE_BYTES + 1).read_to_end(&mut bytes)?;
        if !matches!(Model::read(&bytes[..]), Err(FormatError::Foreign)) {
            return Arithmetic::default()
                .transformers()
                .model(name)?
                .recipe()
                .cloned()
                .context("it is a model that no recipe trained");
        }
        anyhow::ensure!(bytes.len() as u64 <= MAX_RECIPE_BYTES, "it is over the limit of 1 MiB; check the path");
        let mut recipe: Recipe =
            sentira_io::decode(&bytes).context("it is not UTF-8 text; save it as UTF-8")?.parse()?;
        // The files that it names are looked for beside it first.
        let lexicon = recipe.lexicon.as_mut().map(|own| &mut own.name);
        let files = recipe.parser.iter_mut().chain(&mut recipe.normalizer).chain(lexicon).map(|own| (own, false));
        for (file, is_folder) in files.chain(recipe.encoder.as_mut().map(|own| (&mut own.name, true))) {
            let beside =
                Some(Path::new(name).with_file_name(&*file)).filter(|own| own.exists() && own.is_dir() == is_folder);
            *file = beside.map_or(file.clone(), |path| path.display().to_string());
        }
        Ok(recipe)
    };
    read().with_context(|| format!("cannot use the recipe {name}"))
}
