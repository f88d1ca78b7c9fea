//! What holds for any trained model.

use std::sync::LazyLock;

use proptest::{prelude::*, test_runner::RngSeed};
use sentira::{Analyzer, Column, Dataset, LabelOptions, Model, Recipe, Status, Task, evaluate::Measures};

use super::{BLAME, PRAISE, dataset, default, fit, reviews, two_classes};

fn emotions(texts: &[String]) -> Vec<String> {
    let has = |text: &str, word: &'static str| text.contains(word).then_some(format!("{word:?}"));
    texts
        .iter()
        .map(|text| {
            format!(
                "[{}]",
                Vec::from_iter(["quiet", "slow", "tidy"].iter().filter_map(|word| has(text, word))).join(",")
            )
        })
        .collect()
}

/// One of each task: two classes, stars, labels with no order, regression and multi-label.
static MODELS: LazyLock<[Model; 5]> = LazyLock::new(|| {
    let (texts, stars) = reviews(300, 1);
    let regression = LabelOptions { task: Some(Task::Regression), ..Default::default() };
    let unordered: Vec<_> = stars.iter().map(|stars| ["red", "green", "blue"][stars / 2]).collect();
    [
        fit(&two_classes(300, 1), &default().from_scratch()),
        fit(&dataset(&texts, &stars, LabelOptions::default()), &default()),
        fit(&dataset(&texts, &unordered, LabelOptions::default()), &default()),
        fit(&dataset(&texts, &stars, regression), &default()),
        fit(&dataset(&texts, &emotions(&texts), LabelOptions::default()), &default().from_scratch()),
    ]
});

#[test]
fn each_task_gives_its_kind_of_answer() {
    let answers = MODELS
        .each_ref()
        .map(|model| Analyzer::new(model).analyze("the room was quiet and tidy and lovely and very roomy"));
    let labels = answers.map(|own| own.sentiment.unwrap().labels().collect::<Vec<_>>().join("+"));
    assert_eq!(labels, ["good", "5", "blue", "5", "quiet+tidy"]);
    let [two, stars, unordered, regression, multi] = answers.map(|own| own.score());
    assert!((0.5..=1.0).contains(&two.unwrap()) && (0.5..=1.0).contains(&stars.unwrap()) && regression.unwrap() > 4.5);
    assert_eq!((unordered, multi), (None, None));
}

#[test]
fn the_words_that_matter_are_listed_and_explained() {
    let (model, _) = sentira::train(&two_classes(300, 1), &default().from_scratch()).unwrap();
    let strongest = &model.card().training.as_ref().unwrap().strongest;
    assert_eq!(strongest.len(), 2);
    for (terms, words) in strongest.iter().zip([BLAME, PRAISE]) {
        assert!(terms[..4].iter().all(|own| words.contains(&&*own.term)), "{terms:?}");
    }
    let mut analyzer = Analyzer::new(&MODELS[0]);
    let mut evidence = analyzer.read("we stayed in the noisy room").evidence();
    evidence.sort_by(|a, b| a.contribution.total_cmp(&b.contribution));
    assert_eq!(evidence[0].span.text, "noisy");
}

#[test]
fn any_number_of_threads_makes_the_same_file() {
    let (texts, stars) = reviews(1500, 2);
    let dataset = dataset(&texts, &stars, LabelOptions::default());
    let train = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (model, assessment) = pool.install(|| sentira::train(&dataset, &Recipe { seed, ..default() }).unwrap());
        (model.to_bytes(), format!("{assessment:?}"))
    };
    assert!(train(1, 0) == train(3, 0) && train(3, 0).1 != train(3, 1).1);
}

#[test]
fn fields_are_read_apart() {
    // The same words are good news as pros and bad news as cons.
    let (texts, mut rng) = (reviews(300, 3).0, fastrand::Rng::with_seed(0));
    let likes: Vec<_> = texts.iter().map(|_| rng.bool()).collect();
    let field = |name, is| {
        Column::new(name, texts.iter().zip(&likes).map(|(text, &likes)| if likes == is { text } else { "" }))
    };
    let labels: Vec<_> = likes.iter().map(|&likes| if likes { "good" } else { "bad" }).collect();
    let model = fit(
        &Dataset::new(vec![field("pros", true), field("cons", false)], &labels, LabelOptions::default()).unwrap(),
        &default(),
    );
    let mut analyzer = Analyzer::new(&model);
    assert_eq!(analyzer.read_fields(&["the bed", ""]).prediction().label(), Some("good"));
    let fields = ["", "Été: the bed. Our door"];
    let mut reading = analyzer.read_fields(&fields);
    assert_eq!(reading.prediction().label(), Some("bad"));
    let sentences: Vec<_> =
        reading.sentences().into_iter().map(|own| (own.span.field, own.span.chars, own.prediction.label())).collect();
    assert_eq!(sentences, [(1, 0..13, Some("bad")), (1, 14..22, Some("bad"))]);
}

#[test]
fn a_model_scores_the_languages_that_it_learnt() {
    let things =
        ["Das Zimmer", "Der Kuchen", "Die Fahrt", "Unser Urlaub", "Das Frühstück", "Der Abend", "Die Bedienung"];
    let texts = things
        .map(|thing| ["wirklich wunderbar", "leider furchtbar"].map(|word| format!("{thing} war heute {word}")))
        .concat();
    let german = dataset(&texts, &["gut", "schlecht"].repeat(7), LabelOptions::default());
    let (new, russian) = ("Die Aussicht war gestern leider furchtbar", "Комната была очень тихая и уютная");
    for recipe in [default(), default().from_scratch()] {
        let model = fit(&german, &Recipe { language: "de".parse().ok(), ..recipe });
        let mut analyzer = Analyzer::new(&model);
        assert_eq!(
            (analyzer.analyze(new).label(), analyzer.analyze(new).language),
            (Some("schlecht"), "de".parse().ok())
        );
        assert_eq!(analyzer.analyze(russian).status, Status::UnsupportedLanguage);
    }
    let thai =
        ["อาหารอร่อยมาก", "บริการแย่มาก"].map(|text| [1, 2, 3, 4, 5].map(|number| format!("{text} {number}"))).concat();
    let thai = fit(&dataset(&thai, &[[1; 5], [0; 5]].concat(), LabelOptions::default()), &default());
    let statuses = ["อาหารแย่มาก", "الطعام سيء جدا"].map(|text| Analyzer::new(&thai).analyze(text).status);
    assert_eq!(statuses, [Status::Ok, Status::UnsupportedLanguage]);
    let statuses = |model| [new, russian].map(|text| Analyzer::new(model).analyze(text).status);
    assert_eq!(statuses(&MODELS[0]), [Status::UnsupportedLanguage; 2]);
    assert_eq!(statuses(&MODELS[1]), [Status::UnsupportedLanguage, Status::Ok]);
}

#[test]
fn a_few_rows_keep_what_the_built_in_model_knows() {
    let rows = include_str!("../../../../examples/labelled.csv").lines().skip(1);
    let (labels, texts): (Vec<_>, Vec<_>) =
        rows.map(|row| row.split_once(',').unwrap().1.split_once(',').unwrap()).unzip();
    let dataset = dataset(&texts, &labels, LabelOptions::default());
    let [adapted, alone] =
        [default(), default().from_scratch()].map(|recipe| sentira::train(&dataset, &recipe).unwrap());
    let accuracy = |measures: &Measures| measures.accuracy;
    assert!(accuracy(&adapted.1.report.measures) > accuracy(&adapted.1.unadapted.unwrap()) - 0.05);
    assert!(accuracy(&adapted.1.report.measures) > accuracy(&alone.1.report.measures) + 0.1);
    assert_eq!(Analyzer::new(&adapted.0).analyze("Qué servicio tan horrible").label(), Some("negative"));
}

#[test]
fn numbers_may_run_either_way_and_still_use_the_built_in_model() {
    let rows = include_str!("../../../../examples/labelled.csv").lines().skip(1);
    let (labels, texts): (Vec<_>, Vec<_>) =
        rows.map(|row| row.split_once(',').unwrap().1.split_once(',').unwrap()).unzip();
    for (task, sign) in [(Task::Classes, 1.0), (Task::Classes, -1.0), (Task::Regression, 1.0), (Task::Regression, -1.0)]
    {
        let numbers: Vec<_> = labels
            .iter()
            .map(|&own| sign * f64::from(i8::from(own == "positive") - i8::from(own == "negative")))
            .collect();
        let model =
            fit(&dataset(&texts, &numbers, LabelOptions { task: Some(task), ..Default::default() }), &default());
        let scores = ["Horrible and hateful", "Magnificent and superb"]
            .map(|text| sign * Analyzer::new(&model).analyze(text).score().unwrap());
        assert!(scores[0] < -0.3 && scores[1] > 0.3, "{task:?}, {sign}: {scores:?}");
    }
}

#[test]
fn every_built_in_recipe_learns_and_prints_as_it_reads() {
    let (texts, stars) = reviews(400, 4);
    let entities: Vec<_> = (0..400).map(|row| (row % 40).to_string()).collect();
    let names = sentira::recipes().into_iter().map(|(name, _)| name).chain(["unigram-delta-comb".to_owned()]);
    // Those two need targets and labels of their own.
    for name in names.filter(|name| !["default-target", "i2b2"].contains(&name.as_str())) {
        let recipe = Recipe { classes: Some(2), ..sentira::recipe(&name).unwrap() };
        assert_eq!(recipe.to_string().parse::<Recipe>().unwrap(), recipe);
        let dataset = dataset(&texts, &stars, recipe.label_options()).with_entities(&entities);
        let accuracy = sentira::train(&dataset, &recipe).unwrap().1.report.measures.accuracy;
        assert!(accuracy > 0.7, "{name}: {accuracy}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn contributions_add_up_and_point_at_the_text(
        fields in prop::collection::vec("((not|quiet|slow|the room|ugly|#SoTidy|好不好|@bob|<b|x>|\\PC{1,3})[ .,\n]{0,2}){0,40}", 1..3),
    ) {
        let fields: Vec<_> = fields.iter().map(String::as_str).collect();
        for model in &MODELS[..4] {
            let mut analyzer = Analyzer::new(model).with_language("en".parse().unwrap()).unwrap();
            let mut reading = analyzer.read_fields(&fields);
            let (prediction, sentences, evidence) = (reading.prediction(), reading.sentences(), reading.evidence());
            let total: f64 = evidence.iter().map(|word| word.contribution).sum();
            prop_assert!((total - prediction.score().or(prediction.confidence()).unwrap_or(0.0)).abs() < 1e-9);
            for span in evidence.iter().map(|word| &word.span).chain(sentences.iter().map(|sentence| &sentence.span)) {
                let by_chars: String = fields[span.field].chars().take(span.chars.end).skip(span.chars.start).collect();
                prop_assert_eq!(by_chars, span.text);
            }
        }
    }

    #[test]
    fn any_small_table_trains_or_says_why_not(
        rows in prop::collection::vec(("(good|bad|好|!|@a| ){0,3}", "[1-3]|a|a,b|b|", "[xy]?"), 8..30),
        recipe in prop::sample::select(vec!["default", "default-entity", "naive-bayes", "ngram-regression", "ngram-delta-balanced", "logistic"]),
        numeric: bool,
    ) {
        let recipe = sentira::recipe(recipe).unwrap();
        let labels: Vec<_> = rows.iter().map(|row| if row.1.parse::<u8>().is_ok() == numeric { &*row.1 } else { ["a", "1"][usize::from(numeric)] }).collect();
        let Ok(dataset) = Dataset::new(vec![Column::new("text", rows.iter().map(|row| &row.0))], &labels, recipe.label_options()) else { return Ok(()) };
        let dataset = dataset.with_entities(&Vec::from_iter(rows.iter().map(|row| &row.2)));
        let Ok((model, _)) = sentira::train(&dataset, &recipe) else { return Ok(()) };
        let reopened = Model::read(&model.to_bytes()[..]).unwrap();
        let [before, after] = [&model, &reopened].map(|model| Analyzer::new(model).analyze("good good bad"));
        prop_assert_eq!(before, after);
        prop_assert!(before.confidence().is_none_or(|confidence| (0.0..=1.0).contains(&confidence)));
    }
}
