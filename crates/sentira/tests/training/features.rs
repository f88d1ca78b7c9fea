//! Terms and their weights, against values worked out by hand.

use std::collections::BTreeSet;

use sentira::{LabelOptions, Trainer, builtin};

use super::{classifier, dataset};

/// The terms that a recipe finds in a text.
fn terms(text: &str, lines: &str) -> BTreeSet<String> {
    let texts = [vec![text; 5], vec!["other"; 5]].concat();
    let dataset = dataset(&texts, &[0, 0, 0, 0, 0, 1, 1, 1, 1, 1], LabelOptions::default());
    let mut recipe = classifier(lines);
    recipe.negators.push("Nicht".to_owned());
    Trainer::new(builtin(), &dataset, &recipe)
        .unwrap()
        .term_statistics(&[0], 1)
        .into_iter()
        .map(|own| own.term)
        .collect()
}

fn set(terms: &str) -> BTreeSet<String> {
    terms.split('|').map(str::to_owned).collect()
}

#[test]
fn a_negator_joins_its_neighbours() {
    let attached = |text| terms(text, "words = [1]; negation = 'attach'; symbols = false");
    assert_eq!(attached("I do not like this movie."), set("i|do+not|not+like|this|movie"));
    assert_eq!(attached("No"), set("no"));
    assert_eq!(attached("no me gusta"), set("no+me|gusta"));
    assert_eq!(attached("c'est pas bon"), set("c'|est+pas|pas+bon"));
    assert_eq!(attached("фильм не очень"), set("фильм+не|не+очень"));
    assert_eq!(attached("很不好吃"), set("很+不|不+好|吃"));
    assert_eq!(attached("gar nicht gut"), set("gar+nicht|nicht+gut"));
    assert_eq!(terms("it is not good", "words = [2]; negation = 'attach'"), set("it is+not|is+not not+good"));
}

#[test]
fn a_negators_scope_ends_at_punctuation() {
    assert_eq!(terms("never very good, good", "words = [1]; negation = 'scope'"), set("never|¬very|¬good|,|good"));
}

#[test]
fn n_grams_run_over_words_and_characters() {
    assert_eq!(terms("A b c", "words = [1, 3]"), set("a|b|c|a b c"));
    assert_eq!(terms("Да  ok", "characters = [3]"), set("[ да]|[да ]|[а o]|[ ok]|[ok ]"));
    assert_eq!(terms("@ann #ok http://a.com/b", "characters = [1]"), set("[ ]|[@]|[#]|[o]|[k]|[🔗]"));
}

#[test]
fn weights_follow_their_formulas() {
    // "fine" is in 3 of 6 positive rows, 4 times in all, and in 1 of 6 negative rows. Those 4 rows
    // are about 2 of the 4 entities. Every row has "x".
    let texts = ["fine fine x", "fine x", "fine x", "x", "x", "x", "fine x", "x", "x", "x", "x", "x"];
    let dataset = dataset(&texts, &[1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0], LabelOptions::default());
    let dataset = dataset.with_entities(&["a", "a", "a", "b", "b", "b", "c", "c", "c", "d", "d", "d"]);
    let (average_tf, proportion) = (5.0 / 4.0, 2.0 / 4.0 * 12.0 / 4.0);
    // Four rows drawn from twelve miss a given three with a chance of 126 in 495.
    let spread = (2.0 - 1.0) / (4.0 * (1.0 - 126.0 / 495.0) - 1.0);
    let cases: [(&str, f32); 10] = [
        ("weight = 'binary'", 1.0),
        ("weight = 'tf'", 2.0),
        ("weight = 'tf-idf'", (1.0 + 2f32.ln()) * (1.0 + (13f32 / 5.0).ln())),
        ("weight = 'delta-tf-idf'", 2.0 * (3.5f32 / 1.5).ln()),
        ("weight = 'nb-ratio'", ((4.0 / 11.0) / (2f32 / 9.0)).ln()),
        ("average_tf = true", 1.0 / average_tf),
        ("entity_proportion = true", proportion),
        ("average_tf = true; entity_proportion = true", proportion / average_tf),
        ("entity_spread = 1", spread),
        ("weight = 'tf'; l2 = true", 2.0 / 5f32.sqrt()),
    ];
    for (lines, expected) in cases {
        let trainer =
            Trainer::new(builtin(), &dataset, &classifier(&format!("words = [1]; bias = false; {lines}"))).unwrap();
        // The rarer term comes last.
        let (_, value) = *trainer.vectors(&dataset.rows(), &[0])[0].last().unwrap();
        assert!((value - expected).abs() < 1e-5, "{lines}: {value}, not {expected}");
    }
}

#[test]
fn weights_come_from_the_training_rows_alone() {
    let texts = ["a b", "a", "a", "a", "a", "c", "c", "c", "c", "c b"];
    let dataset = dataset(&texts, &[0, 0, 0, 0, 0, 1, 1, 1, 1, 1], LabelOptions::default());
    let trainer = Trainer::new(builtin(), &dataset, &classifier("words = [1]; min_rows = 2; bias = false")).unwrap();
    let features = |train: &[usize]| trainer.vectors(train, &[9])[0].len();
    assert_eq!((features(&dataset.rows()), features(&dataset.rows()[..9])), (2, 1));
}
