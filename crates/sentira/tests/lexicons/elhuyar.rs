use std::collections::BTreeSet;

use sentira::{Analyzer, Column, Dataset, Model, NamedLexicon, Recipe, Trainer, builtin};

use crate::read;

/// The terms that a recipe finds in a text and not in an empty remark.
fn terms(features: &str, text: &str) -> BTreeSet<String> {
    let recipe: Recipe = format!("strong = [\"odiar\"]\n[[classifier]]\n{features}").parse().unwrap();
    let lexicon = NamedLexicon { name: "mine".to_owned(), read: Some(read(WORDS).into()) };
    let recipe = Recipe { lexicon: Some(lexicon), parser: Some("es".to_owned()), ..recipe };
    let rows =
        (1..=10).flat_map(|number| [(format!("{text}\n{number}"), "a"), (format!("la mesa de la casa {number}"), "b")]);
    let (texts, labels): (Vec<_>, Vec<_>) = rows.unzip();
    let dataset = Dataset::new(vec![Column::new("text", texts)], &labels, recipe.label_options()).unwrap();
    let (model, _) = Trainer::new(builtin(), &dataset, &recipe).unwrap().train();
    model.card().training.as_ref().unwrap().strongest[0].iter().map(|own| own.term.clone()).collect()
}

const WORDS: &str = "bueno\t1\nbonito\t1\nfeo\t-1\nmalo\t-1\nodiar\t-1\nperder\t-1\ntriste\t-1\nfeliz\t1\nguapo\t1\nlento\t-1\nsucio\t-1\n";

/// The highest level of positivity and of negativity that a text reaches.
fn sums(text: &str) -> [f64; 2] {
    let terms = terms("from_lexicon = [\"syntax\"]", text);
    ["<positivity ≥ ", "<negativity ≥ "].map(|name| {
        let levels = terms.iter().filter_map(|term| term.strip_prefix(name)?.strip_suffix('>')?.parse().ok());
        levels.fold(0.0, f64::max)
    })
}

#[test]
fn the_tree_says_what_is_negated_and_stressed() {
    assert_eq!(sums("La película es buena."), [1.0, 0.0]);
    assert_eq!(sums("La película es muy buena."), [2.0, 0.0]);
    assert_eq!(sums("No es para mi hermana mayor una película buena."), [0.0, 1.0]);
    assert_eq!(sums("No llegó el tren y la película es buena."), [1.0, 0.0]);
    assert_eq!(sums("La casa es poco bonita y la película es triste."), [0.0, 1.0]);
    assert_eq!(sums("No es muy buena."), [0.0, 1.0]);
    assert_eq!(sums("Ninguna película es buena."), [0.0, 1.0]);
    assert_eq!(sums("La casa no es buena o bonita."), [0.0, 2.0]);
    assert_eq!(sums("No solo es buena."), [1.0, 0.0]);
    assert_eq!(sums("Ellos odian el tren."), [0.0, 1.5], "a strong word weighs 1.6");
}

#[test]
fn a_lemma_is_found_in_an_irregular_form() {
    assert_eq!(terms("from_lexicon = [\"lemmas\"]", "El equipo no pierde el partido."), ["perder".to_owned()].into());
}

#[test]
fn signals_are_counted_by_kind_and_polarity() {
    let names = ["<capitals ≥ 10%>", "<capitals ≥ 5%>", "<negative emoticon>", "<positive interjection>"];
    assert_eq!(terms("signals = true", "jajajaja QUE tarde llega el tren :("), names.map(str::to_owned).into());
}

#[test]
fn an_ablation_is_the_papers_table() {
    let parts = sentira::recipe("elhuyar").unwrap().ablations();
    let core = "lexicon lemmas";
    let names = [
        "baseline of lemmas",
        core,
        &format!("{core} + tags"),
        &format!("{core} + signals"),
        &format!("{core} + lexicon syntax"),
        "all",
    ];
    assert!(parts.iter().map(|(name, _)| name).eq(names));
    let with_signals = &parts[3].1.classifiers[0];
    assert!(with_signals.signals && with_signals.tags.is_empty() && with_signals.from_lexicon.len() == 1);
    for (name, recipe) in sentira::recipes() {
        assert!(recipe.ablations().iter().all(|(_, part)| part.check().is_ok()), "{name}");
    }
}

#[test]
fn six_labels_are_also_measured_as_four_and_the_model_is_whole() {
    let kinds = [
        ("es maravilloso :)", "P+"),
        ("es bueno", "P"),
        ("es malo", "N"),
        ("es horrible :(", "N+"),
        ("es de hoy", "NONE"),
    ];
    let things = ["tren", "hotel", "libro", "partido", "disco", "menú", "viaje", "curso"];
    let rows = things.iter().flat_map(|thing| kinds.map(|(verdict, label)| (format!("El {thing} {verdict}"), label)));
    let (texts, mut labels): (Vec<_>, Vec<_>) = rows.unzip();
    labels[0] = "P";
    let recipe = sentira::recipe("elhuyar").unwrap();
    let dataset = Dataset::new(vec![Column::new("text", texts)], &labels, recipe.label_options()).unwrap();
    let (model, assessment) = sentira::train(&dataset, &recipe).unwrap();
    assert!(assessment.report.merged.unwrap().accuracy > assessment.report.measures.accuracy);
    let saved = Model::read(&model.to_bytes()[..]).unwrap();
    let [own, other] = [&model, &saved].map(|model| Analyzer::new(model).analyze("El concierto es horrible :("));
    assert_eq!((own.label(), own), (Some("N+"), other));
}
