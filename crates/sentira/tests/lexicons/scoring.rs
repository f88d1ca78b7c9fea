use sentira::{Analyzer, Column, Dataset, Model, NamedLexicon, builtin, lexicon::Lexicon};

use crate::read;

const WORDS: &str = "good\t1\nbad\t-1\nwell made\t2\nnerf\t-1\nnerfed hard\t-1\nsin\t-1\n#fail\t-2\nyuck*\t-1\ndéçu\t-1\nплохой\t-1\n好\t1\n:)\t1\n";

fn entries(model: &Model, text: &str) -> Vec<(String, String)> {
    let evidence = Analyzer::new(model).read(text).evidence();
    evidence.into_iter().filter_map(|own| Some((own.span.text.to_owned(), own.entry?))).collect()
}

#[test]
fn terms_are_found_in_their_other_spellings_and_forms() {
    let model = builtin().of_lexicon(read(WORDS));
    let cases = [
        ("It is GOOOOD", "GOOOOD", "good"),
        ("It is so Well-Made", "Well-Made", "well made"),
        ("They have nerfed it", "nerfed", "nerf"),
        ("What a #Fail", "#Fail", "#fail"),
        ("Yuckier than ever", "Yuckier", "yuck*"),
        ("Je suis decu du voyage", "decu", "déçu"),
        ("Ничего плохого", "плохого", "плохой"),
        ("See you then 🙂", "🙂", ":)"),
    ];
    for (text, typed, term) in cases {
        assert_eq!(entries(&model, text), [(typed.to_owned(), term.to_owned())]);
    }
    assert_eq!(entries(&model, "God knows it will fail, said one of the badge. All is well\nmade in a day"), []);
}

#[test]
fn a_classifier_minds_negation_contrast_and_degree() {
    let model = builtin().of_lexicon(read(WORDS));
    let mut analyzer = Analyzer::new(&model);
    let mut score = |text: &str| analyzer.analyze(text).score().unwrap();
    assert_eq!(score("It is good"), 0.4472);
    assert_eq!(score("It is not good"), -0.4472);
    assert_eq!(score("No, it is good"), 0.4472);
    assert_eq!(score("It is not only good"), 0.4472);
    assert_eq!(score("It is not bad"), 0.1483);
    assert_eq!([score("It is very good"), score("It is slightly good")], [0.6, 0.2425]);
    assert!(score("It is good but bad") < 0.0 && score("It is good. But then it is bad and good") > 0.0);
    assert!(score("这个不好") < 0.0 && score("Ce n'est pas good du tout") < 0.0);
    assert!(score("It is a sin and bad") < 0.0, "it negates only in Spanish");
    assert_eq!(Analyzer::new(&model).analyze("It is a table").label(), Some("neutral"));
}

#[test]
fn a_plain_lexicon_is_equation_6_6_against_its_own_threshold() {
    let labels = |threshold| {
        let model = builtin().of_lexicon(Lexicon { threshold, is_plain: true, ..read(WORDS) });
        ["not good, good and bad", "nerfed"].map(|text| Analyzer::new(&model).analyze(text).label().unwrap().to_owned())
    };
    assert_eq!(labels(0.33), ["positive", "neutral"]);
    assert_eq!(labels(0.34), ["negative", "neutral"]);
}

#[test]
fn an_overlay_corrects_its_terms_and_nothing_else() {
    let model = builtin()
        .with_overlay(read("sick\t1\nkiller app\t0.6\nchelou\t-1\nкринж\t-1\n拉胯\t-1\nhate mail\t0\nfraud\t-10\n"))
        .unwrap();
    let mut analyzer = Analyzer::new(&model);
    let cases = [
        ("That solo was sick", "positive"),
        ("That solo was not sick", "negative"),
        ("This is the killer app", "positive"),
        ("This isn't a killer app", "negative"),
        ("Ce film est chelou", "negative"),
        ("Это полный кринж", "negative"),
        ("这个手机太拉胯了", "negative"),
        ("The office sorts hate mail on Mondays", "neutral"),
    ];
    for (text, label) in cases {
        assert_eq!(analyzer.analyze(text).label(), Some(label), "{text}");
    }
    assert_eq!(sentira::analyze("That solo was sick").label(), Some("negative"));
    assert_eq!(analyzer.analyze("The killer got away"), sentira::analyze("The killer got away"));
    assert_eq!(entries(&model, "A KILLER  app"), [("KILLER  app".to_owned(), "killer app".to_owned())]);
    assert!(builtin().of_lexicon(read(WORDS)).with_overlay(read(WORDS)).is_err());
}

#[test]
fn evidence_adds_up_and_points_at_the_text_also_after_saving() {
    let parts = [
        "good", "not", "well", "made", "-", "but", " ", " ", " ", ". ", "\n", "好", "不", "#fail", ":)", "É", "yucky",
        "@a ",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for model in [builtin().of_lexicon(read(WORDS)), builtin().with_overlay(read(WORDS)).unwrap()] {
        let saved = Model::read(&model.to_bytes()[..]).unwrap();
        let (mut analyzer, mut other) = (Analyzer::new(&model), Analyzer::new(&saved));
        for _ in 0..1000 {
            let fields =
                [(); 2].map(|()| String::from_iter((0..rng.usize(..14)).map(|_| parts[rng.usize(..parts.len())])));
            let fields = fields.each_ref().map(String::as_str);
            let mut reading = analyzer.read_fields(&fields);
            reading.sentences();
            let (score, evidence) = (reading.prediction().score(), reading.evidence());
            assert!(
                (evidence.iter().map(|own| own.contribution).sum::<f64>() - score.unwrap_or(0.0)).abs() < 1e-9,
                "{fields:?}"
            );
            assert!(evidence.iter().all(|own| fields[own.span.field][own.span.bytes.clone()] == *own.span.text));
            assert_eq!(other.read_fields(&fields).prediction().score(), score);
        }
    }
}

#[test]
fn features_carry_to_entries_that_no_training_row_has() {
    let words = |sign: &str| Vec::from_iter(('a'..='p').map(|letter| format!("{sign}{letter}x")));
    let (good, bad) = (words("zor"), words("wib"));
    let lines = good.iter().map(|word| format!("{word}\t1\n")).chain(bad.iter().map(|word| format!("{word}\t-1\n")));
    let lexicon = NamedLexicon { name: "mine".to_owned(), read: Some(read(&String::from_iter(lines)).into()) };
    let rows = good[1..].iter().map(|word| (word, "positive")).chain(bad[1..].iter().map(|word| (word, "negative")));
    let (texts, labels): (Vec<_>, Vec<_>) = rows.map(|(word, label)| (format!("the thing was {word}"), label)).unzip();
    let recipe = sentira::recipe("svm").unwrap().with_lexicon(lexicon);
    let dataset = Dataset::new(vec![Column::new("text", texts)], &labels, recipe.label_options()).unwrap();
    let (model, assessment) = sentira::train(&dataset, &recipe).unwrap();
    assert_eq!(assessment.report.measures.accuracy, 1.0);

    let saved = Model::read(&model.to_bytes()[..]).unwrap();
    let texts = ["the thing was zorax", "the thing was wibax", "the thing was not zorax"];
    assert_eq!(
        texts.map(|text| Analyzer::new(&saved).analyze(text).label().unwrap().to_owned()),
        ["positive", "negative", "negative"]
    );
    let evidence = Analyzer::new(&saved).read(texts[0]).evidence();
    assert_eq!(evidence.iter().max_by(|a, b| a.contribution.total_cmp(&b.contribution)).unwrap().span.text, "zorax");
}
