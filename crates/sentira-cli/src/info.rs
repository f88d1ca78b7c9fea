//! `sentira info`.

use std::{
    fmt::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use indicatif::HumanCount;
use sentira::{
    Classifier, Language, Model, Recipe, Terms, Training,
    normalize::{self, Normalizer, NormalizerCard},
    syntax::{Parser, ParserCard},
    transformer,
};
use serde_json::json;

use crate::{
    print::{self, columns, counted, excerpt, percent, row},
    recipes,
    scoring::open_model,
    transformers::Arithmetic,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A model file, a transformer's folder or hf:OWNER/NAME, `emotions`, `targets`, or a built-in recipe's name [default: the built-in model, and a list of the recipes]
    model: Option<PathBuf>,
    /// Print a recipe as a file to edit: a built-in one, a TOML file's, or a trained model's
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "model")]
    recipe: Option<String>,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let is_recipe = |name: &&str| {
        name.ends_with(".toml")
            || !Path::new(name).exists()
                && !name.contains(['.', '/', '\\', ':'])
                && !["emotions", "targets"].contains(name)
    };
    if let Some(name) =
        arguments.recipe.as_deref().or(arguments.model.as_deref().and_then(Path::to_str).filter(is_recipe))
    {
        let recipe = recipes::find(name)?;
        return if arguments.json { print::json(&recipe, json!({})) } else { Ok(print::result(&recipe.to_string())?) };
    }
    if let Some(parser) = arguments.model.as_ref().and_then(|path| Parser::open(path).ok()) {
        let card = parser.card();
        return if arguments.json { print::json(card, json!({})) } else { Ok(print::result(&parser_card(card))?) };
    }
    if let Some(normalizer) = arguments.model.as_ref().and_then(|path| Normalizer::open(path).ok()) {
        let card = normalizer.card();
        return if arguments.json { print::json(card, json!({})) } else { Ok(print::result(&normalizer_card(card))?) };
    }
    let opened = open_model(arguments.model.as_deref(), &Default::default(), Default::default());
    if let Some(name) = arguments.model.as_ref().filter(|name| opened.is_err() && transformer::is_named(name)) {
        let encoder = Arithmetic::default().transformers().encoder(name)?;
        let (name, width, hash) = (encoder.name(), encoder.width(), encoder.hash());
        return match arguments.json {
            true => print::json(&json!({ "name": name, "width": width, "hash": hash }), json!({})),
            false => Ok(print::result(&format!(
                "{name}\n\nAn encoder for `train --encoder`, with {width} states.\nHash: {hash}\n"
            ))?),
        };
    }
    let model = opened?;
    let lent = model.languages().into_iter().filter(|_| arguments.model.is_none()).filter_map(sentira::parser);
    let parsers: Vec<_> = model.parsers().chain(lent.map(|parser| &**parser)).map(Parser::card).collect();
    let lent = model.languages().into_iter().filter(|_| arguments.model.is_none()).filter_map(normalize::builtin);
    let normalizers: Vec<_> = model.normalizers().chain(lent.map(|own| &**own)).map(Normalizer::card).collect();
    let built_in = if arguments.model.is_none() { sentira::recipes() } else { Vec::new() };
    if arguments.json {
        let recipe = model.recipe().map_or_else(|| json!(model.settings()), |recipe| json!(recipe));
        let names: Vec<_> = built_in.iter().map(|(name, _)| name).collect();
        return print::json(
            &json!({ "card": model.card(), "labels": model.labels(), "fields": model.fields() }),
            json!({ "recipe": recipe, "recipes": names, "parsers": parsers, "normalizers": normalizers }),
        );
    }
    let mut out = String::new();
    write_card(&mut out, &model)?;
    parsers.iter().try_for_each(|card| write!(out, "\n{}", parser_card(card)))?;
    normalizers.iter().try_for_each(|card| write!(out, "\n{}", normalizer_card(card)))?;
    if !built_in.is_empty() {
        let terms = |language| {
            Some(format!("{language} ({})", counted(sentira::lexicon::builtin(language)?.entries.len(), "term")))
        };
        let lexicons = Vec::from_iter(model.languages().into_iter().filter_map(terms));
        writeln!(out, "\n`sentira info emotions` and `sentira info targets` print the cards of those models.")?;
        write!(out, "\nLexicons: {}\n{}", lexicons.join(", "), sentira::lexicon::CREDITS)?;
        let rows: Vec<_> = built_in.iter().map(|(name, recipe)| row(name, [&recipe.description])).collect();
        write!(out, "\nRecipes for `train`; `sentira info NAME` prints one to edit\n{}", columns(&rows, |_| true))?;
        writeln!(
            out,
            "  After any name, -avgtf, -ep or -comb normalises by average term frequency, entity proportion or both"
        )?;
    }
    Ok(print::result(&out)?)
}

fn parser_card(ParserCard { name, credit, words }: &ParserCard) -> String {
    credited(format!("Parser {name}, learnt from {}\n", counted(*words, "word")), credit)
}

fn normalizer_card(NormalizerCard { name, credit, words, pairs }: &NormalizerCard) -> String {
    let (words, pairs) = (counted(*words, "word"), counted(*pairs, "pair"));
    credited(format!("Normaliser {name}, learnt from {words} and {pairs}\n"), credit)
}

fn credited(heading: String, credit: &str) -> String {
    if credit.is_empty() { heading } else { format!("{heading}  {credit}\n") }
}

fn write_card(out: &mut String, model: &Model) -> fmt::Result {
    let card = model.card();
    writeln!(out, "{}\n\n{}\n\nLimits: {}\n", card.name, card.description, card.limits)?;
    let mut languages: Vec<_> = model.languages().iter().map(Language::to_string).collect();
    languages.extend(model.scores_other_languages().then(|| "others like those that it learnt from".to_owned()));
    if card.training.is_none() && model.encoder().is_some() && model.scores_other_languages() {
        languages = vec!["none is refused; see its makers' card".to_owned()];
    }
    writeln!(out, "Languages: {}\nLabels: {}", languages.join(", "), model.labels().names().join(", "))?;
    model.encoder().map_or(Ok(()), |own| writeln!(out, "Transformer: {}", own.name()))?;
    let count = HumanCount(model.term_count() as u64);
    if let (Some(training), Some(recipe)) = (&card.training, model.recipe()) {
        writeln!(
            out,
            "Text columns: {}\nRows: {}\nTerms: {count}",
            model.fields().join(", "),
            HumanCount(training.rows as u64)
        )?;
        if training.choices.is_empty() {
            return Ok(());
        }
        return write_training(out, model, training, recipe);
    }
    if let Some(rules) = model.rules() {
        return write!(out, "\n{rules}");
    }
    if card.sources.is_empty() {
        return if model.encoder().is_some() { Ok(()) } else { writeln!(out, "Terms: {count}") };
    }
    writeln!(out, "Words: {}", HumanCount(model.vocabulary().id_count() as u64))?;
    let headings = [
        (Terms::Open, "Sources with stated terms"),
        (
            Terms::Unstated,
            "Sources with no stated terms: their makers published them with no licence for the data itself",
        ),
    ];
    for (terms, heading) in headings {
        writeln!(out, "\n{heading}")?;
        for source in card.sources.iter().filter(|source| source.terms == terms) {
            writeln!(out, "  {}: {}\n    Terms: {}", source.name, source.credit, source.licence)?;
        }
    }
    if model.needs_target() || model.recipe().is_some() {
        Ok(())
    } else {
        write!(out, "\nRecipe\n{}", model.settings())
    }
}

fn write_training(out: &mut String, model: &Model, training: &Training, recipe: &Recipe) -> fmt::Result {
    writeln!(out, "\nStrongest features")?;
    for (label, terms) in model.labels().names().iter().zip(&training.strongest).filter(|(_, terms)| !terms.is_empty())
    {
        let field = |name: &str| if model.fields().len() > 1 { format!("{name}: ") } else { String::new() };
        let terms: Vec<_> = terms
            .iter()
            .map(|own| format!("{}{} ({:+.2})", field(&own.field), excerpt(&own.term, 40), own.weight))
            .collect();
        writeln!(out, "  {label}")?;
        terms.chunks(5).try_for_each(|line| writeln!(out, "    {}", line.join("  ")))?;
    }
    let mut rows = vec![row("features", ["weight", "learner", "cost", "share"])];
    for (own, choice) in recipe.classifiers.iter().zip(&training.choices) {
        let [weight, learner] =
            [json!(own.weight), json!(own.learner)].map(|name| name.as_str().unwrap_or_default().to_owned());
        let weight = if features(&Classifier { builtin: false, encoded: false, ..own.clone() }).is_empty() {
            String::new()
        } else {
            weight
        };
        rows.push(row(features(own), [weight, learner, choice.cost.to_string(), percent(choice.share) + "%"]));
    }
    let rest = 1.0 - training.choices.iter().map(|choice| choice.share).sum::<f64>();
    rows.extend(
        (rest > 1e-3 && recipe.hierarchy.is_empty())
            .then(|| row("the built-in model's own opinion", ["", "", "", &(percent(rest) + "%")])),
    );
    writeln!(out, "\nClassifiers, as validation weighed them\n{}", columns(&rows, |column| column < 3))?;
    writeln!(out, "`sentira info --recipe MODEL` prints its recipe, and --json adds the built-in model's sources.")
}

fn features(classifier: &Classifier) -> String {
    let sized = [
        ("words", &classifier.words),
        ("characters", &classifier.characters),
        ("lemmas", &classifier.lemmas),
        ("tags", &classifier.tags),
        ("dgrams", &classifier.dgrams),
        ("lemma_dgrams", &classifier.lemma_dgrams),
    ];
    let sized =
        sized.into_iter().filter(|(_, sizes)| !sizes.is_empty()).map(|(kind, sizes)| format!("{kind} {sizes:?}"));
    let polar = classifier.from_lexicon.iter().map(|kind| format!("lexicon {kind:?}").to_lowercase());
    let flags = [
        ("signals", classifier.signals),
        ("categories", classifier.categories),
        ("buckets", classifier.buckets),
        ("keywords", !classifier.keywords.is_empty()),
        ("position", classifier.position),
        ("sides", classifier.sides),
        ("arcs", classifier.arcs.is_some()),
        ("built-in states", classifier.builtin),
        ("encoder states", classifier.encoded),
    ];
    let kinds =
        Vec::from_iter(sized.chain(polar).chain(flags.into_iter().filter(|own| own.1).map(|own| own.0.to_owned())));
    let node = classifier.node.as_ref().map(|node| format!("{}: ", excerpt(node, 40)));
    let window = classifier.window.map(|window| format!(" within {window}"));
    [node.unwrap_or_default(), kinds.join(", "), window.unwrap_or_default()].concat()
}
