//! Features that need a parse.

use std::sync::Arc;

use sentira::{
    Analyzer, Dataset, LabelOptions, Model, Status, Trainer, builtin,
    evaluate::predict,
    syntax::{Sentence, read_conllu},
};

use super::{classifier, dataset, fit};

/// The thesis's example, and one with negation.
const AWFUL: &str = "1 The the DET _ _ 2 det _ _\n2 soundtrack _ NOUN _ _ 4 nsubj _ _\n3 was be AUX _ _ 4 cop _ _\n4 awful _ ADJ _ _ 0 root _ _";
const NOT_LIKED: &str = "1 I I PRON _ _ 4 nsubj _ _\n2-3 didn't _ _ _ _ _ _ _ _\n2 did do AUX _ _ 4 aux _ _\n\
    3 n't not PART _ Polarity=Neg 4 advmod _ _\n4 like like VERB _ _ 0 root _ _\n5 my my PRON _ _ 6 nmod:poss _ _\n6 Videos video NOUN _ _ 4 obj _ _";

fn sentences(lines: &str) -> Arc<[Sentence]> {
    read_conllu(&lines.replace(' ', "\t")).unwrap().into()
}

/// The terms of one parse, among enough other rows to train on.
fn terms(parse: &str, lines: &str) -> Vec<String> {
    let others = (0..10).map(|row| sentences(&format!("1 word{row} _ X _ _ 0 root _ _")));
    let parses = Vec::from_iter([sentences(parse)].into_iter().chain(others));
    let texts = Vec::from_iter(parses.iter().map(|own| own[0].text.clone()));
    let rows =
        dataset(&texts, &Vec::from_iter((0..11).map(|row| row % 2)), LabelOptions::default()).with_parses(&parses);
    let found = Trainer::new(builtin(), &rows, &classifier(lines)).unwrap().term_statistics(&[0], 1);
    let mut terms = Vec::from_iter(found.into_iter().map(|own| own.term.replace(", ", " ")));
    terms.sort();
    terms
}

#[test]
fn d_grams_are_those_of_section_7_3_2() {
    let expected = "(* cop awful)(* det soundtrack)(* nsubj awful)(* root root)(awful * root)(awful root *)\
        (soundtrack * awful)(soundtrack nsubj *)(the * soundtrack)(the det *)(was * awful)(was cop *)";
    assert_eq!(terms(AWFUL, "dgrams = [1]").concat(), expected);
    let extra = terms(AWFUL, "dgrams = [0, 2]; prune = ['det', 'cop', 'root']");
    assert_eq!(extra, ["(* * awful)", "(soundtrack * *)", "(soundtrack nsubj awful)"]);
}

#[test]
fn a_negator_fuses_with_its_head() {
    let fused = terms(NOT_LIKED, "lemma_dgrams = [0]; negation = 'attach'; prune = ['nmod']");
    assert_eq!(fused, ["(do aux ¬like)", "(i nsubj ¬like)", "(video obj ¬like)", "(¬like root root)"]);
    assert!(terms(NOT_LIKED, "dgrams = [0]").contains(&"(n't advmod like)".to_owned()));
}

#[test]
fn lemmas_and_tags_make_n_grams() {
    assert_eq!(terms(NOT_LIKED, "lemmas = [1]; negation = 'attach'"), ["do+not", "i", "my", "not+like", "video"]);
    assert_eq!(terms(AWFUL, "tags = [3]"), ["DET NOUN AUX", "NOUN AUX ADJ"]);
}

/// Every row has the same words, and only who does what tells the labels apart.
fn bites(frames: &[&str]) -> Dataset {
    let mut rows = Vec::new();
    for (frame, place) in frames
        .iter()
        .flat_map(|frame| ["park", "street", "garden", "house", "office", "shop"].map(|place| (frame, place)))
    {
        for (first, second, label) in [("dog", "man", "usual"), ("man", "dog", "news")] {
            rows.push((frame.replace('1', first).replace('2', second).replace('3', place), label));
        }
    }
    let (texts, labels): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    dataset(&texts, &labels, LabelOptions::default())
}

#[test]
fn a_saved_model_parses_for_itself_and_points_at_both_words() {
    let rows = bites(&["The 1 attacked the 2 in the 3.", "In the 3, a 1 attacked a 2."]);
    let model =
        Model::read(&fit(&rows, &classifier("dgrams = [0]; bias = false; prune = ['det']")).to_bytes()[..]).unwrap();
    assert_eq!(Vec::from_iter(model.parsers().map(|parser| parser.card().name.as_str())), ["sentira-en"]);
    let mut analyzer = Analyzer::new(&model);
    let mut reading = analyzer.read("Yesterday an angry man suddenly attacked our poor dog");
    assert_eq!(reading.prediction().label(), Some("news"));
    let evidence = reading.evidence();
    assert!(
        (evidence.iter().map(|word| word.contribution).sum::<f64>() - reading.prediction().confidence().unwrap()).abs()
            < 1e-9
    );
    assert_eq!(
        Vec::from_iter(evidence.iter().map(|word| word.span.text).filter(|text| !text.is_empty())),
        ["man", "attacked", "dog"]
    );
}

#[test]
fn kept_parses_score_as_fresh_ones_do_in_several_languages() {
    let rows = bites(&[
        "The 1 attacked the 2 in the 3.",
        "Hier soir, le 1 a attaqué le 2 dans le 3 de la ville.<br>C'est vrai.",
    ]);
    let trainer =
        Trainer::new(builtin(), &rows, &classifier("dgrams = [0, 1, 2]; lemmas = [1, 2]; tags = [2]")).unwrap();
    let model = trainer.fit(&rows.rows());
    assert_eq!(model.parsers().count(), 2);
    let [kept, fresh] = [trainer.predict(&model, &rows.rows()), predict(&model, &rows, &rows.rows())];
    assert!(kept.iter().zip(&fresh).all(|(kept, fresh)| kept.confidence == fresh.confidence && kept.is_right()));
}

#[test]
fn another_language_needs_its_parses_or_a_parser() {
    let rows = bites(&["Gestern hat der 1 den 2 im 3 gebissen, und das war nicht schön."]);
    let recipe = sentira::recipe("xdgram").unwrap();
    assert!(Trainer::new(builtin(), &rows, &recipe).err().unwrap().to_string().contains("--parser"));

    let parse = |row: usize| {
        sentences(&format!("1 {} _ NOUN _ _ 2 nsubj _ _\n2 gebissen _ VERB _ _ 0 root _ _", ["dog", "man"][row % 2]))
    };
    let rows = rows.with_parses(&Vec::from_iter((0..12).map(parse)));
    let model = fit(&rows, &recipe);
    let (mut analyzer, texts) = (Analyzer::new(&model), rows.texts(1));
    assert_eq!(analyzer.read_parsed(&texts, &parse(1), &Default::default()).prediction().label(), Some("news"));
    assert_eq!(analyzer.read_fields(&texts).prediction().status, Status::BadRow);
}
