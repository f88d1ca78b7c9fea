//! The built-in recipes.

use std::collections::BTreeMap;

use sentira_core::recipe::{Classifier, Recipe};

/// Endings for any recipe's name, with whether each turns on average term frequency and entity proportion.
const NORMALISATIONS: [(&str, bool, bool); 3] = [("-avgtf", true, false), ("-ep", false, true), ("-comb", true, true)];

/// Every built-in recipe, with its name. `default` is first.
pub fn recipes() -> Vec<(String, Recipe)> {
    let parsed = |text: &str| text.parse::<Recipe>().expect("a built-in recipe is sound");
    let default = parsed(include_str!("../recipes/default.toml"));
    let changed = |description: &str, change: fn(Classifier) -> Option<Classifier>| Recipe {
        description: description.to_owned(),
        classifiers: default.classifiers.iter().cloned().filter_map(change).collect(),
        ..default.clone()
    };
    let entity = changed("The default with --entity: terms that belong to few entities count for little", |own| {
        Some(Classifier { entity_spread: 3 * u8::from(!own.is_dense()), ..own })
    });
    let words =
        changed("The default's word 1-3-gram models alone, which are quicker to train and to score with", |own| {
            (!own.words.is_empty() && own.max_tokens.is_none()).then_some(own)
        });
    let plain: BTreeMap<String, Recipe> =
        toml::from_str(include_str!("../recipes/plain.toml")).expect("the built-in recipes are sound");
    let elhuyar = parsed(include_str!("../recipes/elhuyar.toml"));
    let rules = include_str!("../recipes/i2b2.rules").parse().expect("the built-in rules are sound");
    let i2b2 = Recipe { rules: Some(rules), ..parsed(include_str!("../recipes/i2b2.toml")) };
    let linguistic = Classifier { cost: vec![0.003, 0.01, 0.03], passes: 20, ..elhuyar.classifiers[0].clone() };
    let with_elhuyar = Recipe {
        description: "The default with Elhuyar's features in the blend, at the speed of parsing".to_owned(),
        normalize: true,
        classifiers: [default.classifiers.clone(), vec![linguistic]].concat(),
        ..default.clone()
    };
    let blends = [
        ("default", default),
        ("default-entity", entity),
        ("default-target", parsed(include_str!("../recipes/target.toml"))),
        ("default-elhuyar", with_elhuyar),
        ("words", words),
        ("elhuyar", elhuyar),
        ("i2b2", i2b2),
    ];
    blends.into_iter().map(|(name, recipe)| (name.to_owned(), recipe)).chain(plain).collect()
}

/// The built-in recipe with this name. `-avgtf`, `-ep` or `-comb` after a name adds the thesis's
/// normalisation by average term frequency, by entity proportion, or by both.
pub fn recipe(name: &str) -> Option<Recipe> {
    let name = name.to_lowercase();
    let ending = NORMALISATIONS
        .iter()
        .find_map(|&(ending, average_tf, proportion)| Some((name.strip_suffix(ending)?, average_tf, proportion)));
    let (stem, average_tf, entity_proportion) = ending.unwrap_or((&name, false, false));
    let (_, mut recipe) = recipes().into_iter().find(|(own, _)| own == stem)?;
    for classifier in &mut recipe.classifiers {
        classifier.average_tf |= average_tf;
        classifier.entity_proportion |= entity_proportion;
    }
    Some(recipe)
}
