//! Figures that must not flatter: where there is nothing to learn, they show chance.

use std::collections::HashSet;

use sentira::{
    Dataset, LabelOptions, Trainer, builtin,
    evaluate::{Measures, Overlap, Report, calibration_error, predict},
    experiment::{Audit, DomainTable, cross_validate},
};

use super::{BLAME, PRAISE, classifier, dataset, default, fit, reviews, two_classes};

fn coins(count: usize) -> Vec<bool> {
    let mut rng = fastrand::Rng::with_seed(9);
    (0..count).map(|_| rng.bool()).collect()
}

fn name(number: usize) -> String {
    format!("hotel{number}")
}

#[test]
fn copies_of_a_text_do_not_raise_the_score() {
    let (texts, labels) = (reviews(300, 1).0, coins(300));
    let copies = texts
        .iter()
        .flat_map(|text| [text.clone(), text.to_uppercase() + "!", format!("RT @bob: {text} 10452 http://t.co/x")]);
    let dataset = dataset(
        &Vec::from_iter(copies),
        &Vec::from_iter(labels.iter().flat_map(|label| [label; 3])),
        LabelOptions::default(),
    );
    let (_, assessment) = sentira::train(&dataset, &default()).unwrap();
    let [low, high] = assessment.report.intervals.accuracy;
    // The interval is that of 300 rows, not of 900.
    assert!(assessment.report.rows == 300 && low < 0.5 && high > 0.45 && high - low > 0.09, "{low} to {high}");
    let trainer = Trainer::new(builtin(), &dataset, &sentira::recipe("svm").unwrap()).unwrap();
    assert!(Measures::of(&cross_validate(&trainer, &trainer.folds(5).unwrap())).accuracy < 0.58);
}

#[test]
fn folds_keep_entities_apart_even_when_they_share_a_text() {
    let (mut texts, liked) = (reviews(600, 2).0, coins(100));
    for (row, text) in texts.iter_mut().enumerate() {
        *text = if row % 6 == 0 { "thanks".to_owned() } else { format!("{text} {}", name(row / 6)) };
    }
    let plain = dataset(&texts, &Vec::from_iter((0..600).map(|row| liked[row / 6])), LabelOptions::default());
    let grouped = plain.clone().with_entities(&Vec::from_iter((0..600).map(|row| name(row / 6))));
    let accuracy = |dataset: &Dataset| {
        let trainer = Trainer::new(builtin(), dataset, &classifier("words = [1]")).unwrap();
        let splits = trainer.folds(5).unwrap();
        assert_eq!(splits.iter().flat_map(|split| &split.test).collect::<HashSet<_>>().len(), 600);
        for split in &splits {
            let tested: HashSet<_> = split.test.iter().map(|&row| &texts[row]).collect();
            assert!(split.train.len() > 300 && split.train.iter().all(|&row| !tested.contains(&texts[row])));
        }
        Measures::of(&cross_validate(&trainer, &splits)).accuracy
    };
    assert!(accuracy(&plain) > 0.8 && accuracy(&grouped) < 0.62);
}

#[test]
fn the_printed_score_and_confidence_hold_on_new_rows() {
    let mut rng = fastrand::Rng::with_seed(0);
    let (texts, mut stars) = reviews(5000, 3);
    stars.iter_mut().for_each(|stars| *stars = (*stars + rng.u8(..16).count_ones() as usize).clamp(3, 7) - 2);
    let all = dataset(&texts, &stars, LabelOptions::default());
    let rows = all.rows();
    let (model, assessment) = sentira::train(&all.select(&rows[..2000]), &default()).unwrap();
    let fresh = predict(&model, &all, &rows[2000..]);
    let (printed, measured) = (assessment.report.measures, Measures::of(&fresh));
    assert!((printed.accuracy - measured.accuracy).abs() < 0.04 && measured.accuracy > 0.4, "{printed:?} {measured:?}");
    assert!((printed.mse.unwrap() / measured.mse.unwrap() - 1.0).abs() < 0.15, "{printed:?} {measured:?}");
    assert!(calibration_error(&fresh) < 0.04, "{}", calibration_error(&fresh));
}

#[test]
fn measures_match_a_worked_example() {
    let texts = ["I love it", "wonderful", "how awful", "Das Essen war leider viel zu salzig.", "terrible", "great"];
    let labels = ["positive", "positive", "positive", "positive", "negative", "sarcastic"];
    let dataset =
        Dataset::with_labels(vec![sentira::Column::new("text", texts)], &labels, builtin().labels().clone()).unwrap();
    let report = Report::new(&dataset, &predict(builtin(), &dataset, &dataset.rows()));
    assert_eq!(dataset.unknown_labels, ["sarcastic"]);
    assert_eq!(report.confusion.unwrap(), [[1, 0, 0, 0, 0], [0; 5], [1, 0, 2, 0, 1], [0, 0, 1, 0, 0]]);
    let Measures { accuracy, macro_f1, macro_recall, macro_precision, micro_f1, .. } = report.measures;
    let expected = [0.5, (2.0 / 3.0 + 4.0 / 7.0) / 3.0, 0.5, (0.5 + 2.0 / 3.0) / 3.0, 6.0 / 11.0];
    for (own, expected) in [accuracy, macro_f1, macro_recall, macro_precision, micro_f1].into_iter().zip(expected) {
        assert!((own - expected).abs() < 1e-12, "{own}, not {expected}");
    }
    assert_eq!((report.refused, report.mistakes.iter().map(|own| own.row).collect::<HashSet<_>>()), (1, [3, 6].into()));
}

#[test]
fn a_model_knows_its_training_rows() {
    let all = two_classes(400, 4);
    let rows = all.rows();
    let model = fit(&all.select(&rows[..200]), &classifier("words = [1]"));
    let seen = |rows: &[usize]| Overlap::of(&model, &predict(&model, &all, rows));
    assert_eq!([seen(&rows[..200]), seen(&rows[197..]), seen(&rows[200..])].map(|own| own.trained), [200, 3, 0]);
    assert_eq!(Overlap::of(builtin(), &predict(builtin(), &all, &rows)), Overlap::default());
}

#[test]
fn the_domain_table_shows_what_does_not_carry_over() {
    // The same words are praise in one domain and blame in the other.
    let (texts, stars) = reviews(400, 5);
    let labels: Vec<_> = stars.iter().enumerate().map(|(row, &stars)| (stars > 2) == (row % 2 == 0)).collect();
    let dataset = dataset(&texts, &labels, LabelOptions::default());
    let trainer = Trainer::new(builtin(), &dataset, &classifier("words = [1]; weight = 'tf'")).unwrap();
    let domains = dataset.domains(&Vec::from_iter((0..400).map(|row| ["Inns", "cafes", "inns ", "cafes"][row % 4])));
    let table = DomainTable::new(&trainer, &domains, &trainer.folds(4).unwrap()).unwrap();
    assert_eq!(table.names, ["Inns", "cafes"]);
    let rounded: Vec<Vec<_>> =
        table.cells.iter().map(|row| row.iter().map(|own| (2.0 * own.accuracy).round() / 2.0).collect()).collect();
    assert_eq!(rounded, [[1.0, 0.0, 0.5], [0.0, 1.0, 0.5], [0.5; 3]]);
}

#[test]
fn an_audit_finds_a_model_that_remembers_names() {
    let mut rng = fastrand::Rng::with_seed(6);
    let (mut texts, mut labels, mut entities) = (reviews(1200, 6).0, Vec::new(), Vec::new());
    for (row, text) in texts.iter_mut().enumerate() {
        let likes = (row / 10 % 2 == 0) == (row % 10 < 7);
        let filler = text.split(' ').filter(|word| !PRAISE.contains(word) && !BLAME.contains(word));
        let opinion = if likes == (rng.f32() < 0.85) { PRAISE } else { BLAME }[rng.usize(..6)];
        *text = format!("{0} {1} {opinion} {0}", name(row / 10), filler.collect::<Vec<_>>().join(" "));
        labels.push(if likes { "good" } else { "bad" });
        entities.push(name(row / 10));
    }
    let dataset = dataset(&texts, &labels, LabelOptions::default()).with_entities(&entities);
    let audit = Audit::new(builtin(), &dataset, &classifier("words = [1]; entity_spread = 1; cost = [0.2]")).unwrap();
    let (own, plain) = (audit.scores, audit.normalisations.none);
    assert_eq!((audit.entities, audit.quota.dominant, audit.quota.minor), (120, 7, 3));
    assert!(plain.minor < 0.3 && plain.minor_excluded > 0.75 && plain.major > plain.major_excluded + 0.05, "{plain:?}");
    assert!(audit.normalisations.both.minor > plain.minor + 0.1, "{:?}", audit.normalisations);
    assert!(own.minor > 0.75 && own.unbiased > 0.75, "{own:?}");
    assert!(audit.terms.len() == 20 && audit.terms.iter().all(|own| own.term == own.entity), "{:?}", audit.terms);
}

#[test]
fn blank_and_stock_texts_change_neither_the_score_nor_the_model() {
    let (texts, stars) = reviews(3000, 7);
    let labels: Vec<_> = stars.iter().map(|&stars| if stars > 2 { "good" } else { "bad" }).collect();
    let fresh = two_classes(1000, 8);
    let figures = |padding: &str, count: usize| {
        let padded = dataset(
            &[texts.clone(), vec![padding.to_owned(); count]].concat(),
            &[labels.clone(), vec!["good"; count]].concat(),
            LabelOptions::default(),
        );
        let (model, assessment) = sentira::train(&padded, &sentira::recipe("words").unwrap()).unwrap();
        [assessment.report.measures.accuracy, Measures::of(&predict(&model, &fresh, &fresh.rows())).accuracy]
    };
    let plain = figures("", 0);
    assert_eq!(figures(" ", 5000), plain);
    assert!(figures("Fine.", 5000).iter().zip(plain).all(|(own, plain)| (own - plain).abs() < 0.02));
}

#[test]
fn a_few_large_entities_are_all_measured() {
    // Only the first entity's labels follow its texts.
    let ((texts, stars), coins) = (reviews(6000, 9), coins(6000));
    let labels: Vec<_> = (0..6000).map(|row| if row < 1600 { stars[row] > 2 } else { coins[row] }).collect();
    let dataset = dataset(&texts, &labels, LabelOptions::default())
        .with_entities(&Vec::from_iter((0..6000).map(|row| name(row / 1600))));
    let report = sentira::train(&dataset, &classifier("words = [1]")).unwrap().1.report;
    assert!(report.rows == 6000 && report.measures.accuracy < 0.7, "{report:?}");
}

#[test]
fn a_placeholder_is_not_trained_on() {
    let mut dataset = super::two_classes(40, 1);
    dataset.fields[0].cells[..3].fill("N/A".to_owned());
    assert_eq!(super::fit(&dataset, &classifier("words = [1]")).card().training.as_ref().unwrap().rows, 37);
}
