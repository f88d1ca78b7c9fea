//! Hierarchies, categories, positions and targets.

use std::sync::Arc;

use sentira::{
    Analyzer, Context, Dataset, Focus, LabelOptions, Model, Recipe, Trainer, builtin, lexicon::read_categories,
};

use crate::{BLAME, FILLER, PRAISE, classifier, dataset, fit};

const HIERARCHY: &str = "
[hierarchy]
all = ['fact', 'feeling']
feeling = ['joy', 'anger']
[[classifier]]
node = 'all'
keywords = ['Feel', 'note']
[[classifier]]
node = 'feeling'
words = [1]";

fn feelings() -> Dataset {
    let mut rng = fastrand::Rng::with_seed(1);
    let row = |row: usize| {
        let [praise, blame, filler] = [&PRAISE[..], &BLAME, &FILLER].map(|words| words[rng.usize(..words.len())]);
        match row % 4 {
            0 => (format!("feel {praise} {filler}"), "['joy']"),
            1 => (format!("feel {blame} {filler}"), "['anger']"),
            2 => (format!("feel {praise} {blame}"), "['joy','anger']"),
            _ => (format!("note {praise} {filler}"), "['fact']"),
        }
    };
    let (texts, labels): (Vec<_>, Vec<_>) = (0..400).map(row).unzip();
    dataset(&texts, &labels, LabelOptions::default())
}

fn labels(model: &Model, text: &str, context: &Context) -> String {
    let model = Model::read(&model.to_bytes()[..]).unwrap();
    let mut analyzer = Analyzer::new(&model).with_language("en".parse().unwrap()).unwrap();
    let mut labels = Vec::from_iter(analyzer.read_in(&[text], context).prediction().sentiment.unwrap().labels());
    labels.sort_unstable();
    labels.join(" ")
}

#[test]
fn each_node_decides_by_its_own_features_and_rules_add_their_labels() {
    let recipe: Recipe = format!("rules = 'anger: how dare'\n{HIERARCHY}").parse().unwrap();
    let model = fit(&feelings(), &recipe);
    let texts = ["feel lovely door", "note lovely door", "feel quiet noisy", "note quiet, how dare you"];
    assert_eq!(texts.map(|text| labels(&model, text, &Context::default())), ["joy", "fact", "anger joy", "anger fact"]);
}

#[test]
fn a_hierarchy_that_is_no_tree_is_refused() {
    for (old, new, problem) in [
        ("'joy', 'anger'", "'joy', 'all'", "no tree"),
        ("'joy', 'anger'", "'joy', 'fact'", "twice"),
        ("node = 'feeling'", "node = 'felt'", "not in [hierarchy]"),
        ("node = 'feeling'", "", "has no classifier"),
    ] {
        let error = HIERARCHY.replace(old, new).parse::<Recipe>().unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn categories_and_buckets_carry_over_to_words_that_were_not_trained_on() {
    let texts = Vec::from_iter((0..60).map(|row| format!("{} {}", FILLER[row / 5], [PRAISE, BLAME][row % 2][row % 5])));
    let rows = dataset(&texts, &Vec::from_iter((0..60).map(|row| ["up", "down"][row % 2])), LabelOptions::default());
    for (key, header, [good, bad]) in [
        ("categories", "word,category", ["Good", "Bad"]),
        ("buckets", "word,valence,arousal,dominance", ["8,2,6", "2,7,3"]),
    ] {
        let lines = [PRAISE.map(|word| format!("{word},{good}")), BLAME.map(|word| format!("{word},{bad}"))];
        let categories = Arc::new(read_categories(&format!("{header}\n{}", lines.concat().join("\n"))).unwrap());
        let recipe = classifier(&format!("{key} = true"));
        assert!(Trainer::new(builtin(), &rows, &recipe).is_err());
        let model = fit(&rows, &Recipe { categories, ..recipe });
        assert_eq!(["the tidy", "the messy"].map(|text| labels(&model, text, &Context::default())), ["up", "down"]);
    }
}

#[test]
fn a_sentences_position_is_a_feature() {
    let at = |position| Context { target: None, position: Some(position) };
    let texts = Vec::from_iter((0..60).map(|row| format!("{} {}", FILLER[row / 5], PRAISE[row % 5])));
    let rows =
        dataset(&texts, &Vec::from_iter((0..60).map(|row| ["opening", "body"][row % 2])), LabelOptions::default());
    let rows = rows.with_contexts(&Vec::from_iter((0..60).map(|row| at([1, 9][row % 2]))));
    let model = fit(&rows, &classifier("position = true"));
    assert_eq!([1, 9].map(|position| labels(&model, "the door", &at(position))), ["opening", "body"]);
}

#[test]
fn one_text_gets_a_label_for_each_target_by_a_window_sides_or_the_tree() {
    let (mut texts, mut truths, mut contexts) = (Vec::new(), Vec::new(), Vec::new());
    let towards = |target: &'static str| Context::from(Focus::Phrase(target.into()));
    for (row, (praise, blame)) in PRAISE.iter().flat_map(|praise| BLAME.map(|blame| (praise, blame))).enumerate() {
        let ([first, second], things) =
            ([[*praise, blame], [blame, praise]][row % 2], [["bed", "door"], ["door", "bed"]]);
        let [one, other] = things[row / 2 % 2];
        for (target, word) in [(one, first), (other, second)] {
            texts.push(format!("The {one} was {first}, and in the end the {other} was {second}."));
            truths.push(if word == blame { "down" } else { "up" });
            contexts.push(towards(target));
        }
    }
    let rows = dataset(&texts, &truths, LabelOptions::default()).with_contexts(&contexts);
    let recipes = ["words = [1]", "words = [1]; window = 2", "sides = true", "arcs = 1"].map(classifier);
    for recipe in recipes.into_iter().chain(sentira::recipe("default-target")) {
        let (model, text) = (fit(&rows, &recipe), "The bed was ugly, and in the end the door was quiet.");
        assert_eq!(["bed", "door"].map(|target| labels(&model, text, &towards(target))), ["down", "up"], "{recipe}");
    }
}
