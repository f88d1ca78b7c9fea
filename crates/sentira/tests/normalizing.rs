//! Normalisers: the built-in ones, making others, and the stage of a model.

use proptest::prelude::*;
use sentira::{
    Analyzer, Column, Dataset, Model, Recipe, Trainer,
    normalize::{Material, Normalizer, Normalizing, Reason, builtin, read_pairs, train},
};

fn normalizing(language: &str) -> Normalizing<'static> {
    Normalizing::new(builtin(language.parse().unwrap()).unwrap())
}

#[test]
fn each_kind_of_slip_is_mended_and_named() {
    let cases = [
        ("es", "no vino xq llueve", "no vino porque llueve", Reason::Informal),
        ("es", "qué bueeeeno es", "qué bueno es", Reason::Repeats),
        ("es", "Tambien voy yo", "También voy yo", Reason::Accent),
        ("es", "estoy muy contneto", "estoy muy contento", Reason::Spelling),
        ("es", "ya he llegao", "ya he llegado", Reason::Spelling),
        ("es", "jajajjaja qué risa", "ja qué risa", Reason::Interjection),
        ("es", "MIRA QUE BUENO, Juan", "mira que bueno, Juan", Reason::Capitals),
        ("es", "mira www.example.com/a?b=1.", "mira URL.", Reason::Link),
        ("en", "i dont know", "i don't know", Reason::Accent),
        ("en", "we are goin' home", "we are going home", Reason::Spelling),
        ("en", "it was sooo goooood", "it was so good", Reason::Repeats),
    ];
    for (language, typed, normal, reason) in cases {
        let mut own = normalizing(language);
        assert_eq!((own.normalize(typed).as_str(), own.changes(typed)[0].reason), (normal, reason));
    }
}

#[test]
fn the_context_chooses() {
    let mut english = normalizing("en");
    assert_eq!(english.normalize("i love ur hair"), "i love your hair");
    assert_eq!(english.normalize("i think ur not going"), "i think you're not going");
}

#[test]
fn names_handles_hashtags_and_correct_words_stay() {
    let spanish = [
        "Hablé con Paul Grasso, de la OTAN, y con Luis XIII.",
        "@maaaria_xq #holaaaa #tambien",
        "Él hacia el río iba, mas no llegó: 5 km/h.",
        "escribe a xq.me@tambien.com",
    ];
    let english = ["Its colour is grey, and NASA likes its e-mail.", "See u-turn.txt at 4 p.m. with Zayn Maliik"];
    for (language, texts) in [("es", &spanish[..]), ("en", &english)] {
        texts.iter().for_each(|text| assert_eq!(normalizing(language).changes(text), [], "{text}"));
    }
}

fn french() -> Material {
    let sentences = ["je suis très content de ce café", "elle est déjà partie à la plage", "merci beaucoup pour tout"];
    Material { texts: sentences.repeat(20).into_iter().map(str::to_owned).collect(), ..Material::default() }
}

#[test]
fn clean_text_is_enough_and_pairs_and_rules_add_to_it() {
    let typed = "je suis treeees content mci bcp";
    let plain = train(&french()).unwrap();
    assert!(Normalizing::new(&plain).normalize(typed).starts_with("je suis très content "));

    let examples = read_pairs(&"oki\tmerci\npour\n\n".repeat(3)).unwrap();
    let material = Material { examples, rules: "forms = ['slt > salut']".parse().unwrap(), ..french() };
    let bytes = train(&material).unwrap().to_bytes();
    assert!(bytes == train(&material).unwrap().to_bytes());
    let saved = Normalizer::read(&bytes[..]).unwrap();
    assert_eq!(Normalizing::new(&saved).normalize("slt, oki pour tout"), "salut, merci pour tout");
    assert!(train(&Material::default()).unwrap_err().to_string().contains("too little text"));
}

#[test]
fn scores_count_errors_removed_and_added() {
    let pairs = read_pairs("tambien\ttambién\r\nvoy\tvoy\r\n\r\nzzkq\tnada\naqui\taqui\nrapido\trápido").unwrap();
    let scores = normalizing("es").measure(&pairs);
    assert_eq!((scores.words, scores.accuracy), (5, 0.6));
    assert!((scores.error_reduction - 1.0 / 3.0).abs() < 1e-9 && scores.precision == scores.recall);
}

/// It reads two fields, and has seen only clean Spanish.
fn staged() -> Model {
    let recipe: Recipe = "normalize = true\n[[classifier]]\nwords = [1]\nsignals = true".parse().unwrap();
    let rows = (0..10).flat_map(|day| {
        [("te quiero mucho y estoy feliz", "positive"), ("el tren es horrible y llega tarde", "negative")]
            .map(|(text, label)| (format!("{text} el día {day}"), label))
    });
    let (texts, labels): (Vec<_>, Vec<_>) = rows.unzip();
    let fields = vec![Column::new("title", &texts), Column::new("text", &texts)];
    let dataset = Dataset::new(fields, &labels, recipe.label_options()).unwrap();
    let model = Trainer::new(sentira::builtin(), &dataset, &recipe).unwrap().fit(&dataset.rows());
    Model::read(&model.to_bytes()[..]).unwrap()
}

#[test]
fn a_model_scores_the_normal_text_and_points_at_the_typed_one() {
    let model = staged();
    let mut analyzer = Analyzer::new(&model);
    let clean = analyzer.read_fields(&["también está aquí", "yo te quiero mucho y estoy feliz"]).prediction();
    let fields = ["tambien está aquiii", "yo tqm y estoy feliiiiz"];
    let mut reading = analyzer.read_fields(&fields);
    assert_eq!(reading.prediction(), clean);
    let evidence = reading.evidence();
    assert!(evidence.iter().all(|own| fields[own.span.field][own.span.bytes.clone()] == *own.span.text));
    let polar = evidence.iter().filter(|own| own.contribution > 0.01).map(|own| (own.span.text, own.span.chars.start));
    assert_eq!(Vec::from_iter(polar), [("tqm", 3), ("estoy", 9), ("feliiiiz", 15)]);
    assert_eq!(Vec::from_iter(reading.sentences().iter().map(|own| own.span.text)), fields);
}

#[test]
fn any_text_has_changes_in_order_and_evidence_that_adds_up() {
    let pieces = [
        "tqm",
        "xq",
        " ",
        " ",
        "QUE",
        "BUENO",
        "holaaa",
        "'",
        ".",
        "\n",
        "ﬁ",
        "İ",
        "é",
        "e\u{301}",
        "&amp;",
        "<b>",
        "@a",
        "#b",
        "http://a.co",
        "www.",
        "😀",
        "好",
        "ß",
        "\u{200b}",
        "2",
        "-",
        " el tren es ",
        "…",
        "℡",
    ];
    let text = proptest::collection::vec(proptest::sample::select(pieces.to_vec()), 0..12).prop_map(|own| own.concat());
    let (model, config) = (staged(), ProptestConfig { cases: 2000, failure_persistence: None, ..Default::default() });
    let rng = proptest::test_runner::TestRng::deterministic_rng(config.rng_algorithm);
    let check = |(title, text): (String, String)| {
        let mut own = normalizing("es");
        let changes = own.changes(&text);
        prop_assert!(changes.iter().all(|own| text.get(own.bytes.clone()).is_some_and(|own| !own.is_empty())));
        prop_assert!(changes.windows(2).all(|pair| pair[0].bytes.end <= pair[1].bytes.start));
        let (mut analyzer, fields) =
            (Analyzer::new(&model).with_language("es".parse().unwrap()).unwrap(), [&*title, &*text]);
        let mut reading = analyzer.read_fields(&fields);
        let total: f64 = reading.evidence().iter().map(|own| own.contribution).sum();
        prop_assert!((total - reading.prediction().score().unwrap_or(0.0)).abs() < 1e-6);
        prop_assert!(reading.sentences().iter().all(|own| fields[own.span.field].contains(own.span.text)));
        Ok(())
    };
    proptest::test_runner::TestRunner::new_with_rng(config, rng).run(&(text.clone(), text), check).unwrap();
}
