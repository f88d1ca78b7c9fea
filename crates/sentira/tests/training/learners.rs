//! Each learner against a slow, plain solution of the same problem.

use sentira::{Analyzer, LabelOptions, Task, Trainer, builtin, evaluate::predict};

use super::{classifier, dataset, fit, reviews, two_classes};

type Vector = Vec<(usize, f32)>;

fn dot(weights: &[f64], vector: &Vector) -> f64 {
    vector.iter().map(|&(feature, value)| weights[feature] * f64::from(value)).sum()
}

/// Minimises ½‖w‖² + Σ loss by gradient descent, given the loss's slope at an output for a row.
fn descend(vectors: &[Vector], slope: impl Fn(f64, usize) -> f64) -> Vec<f64> {
    let mut weights = vec![0.0; 1 + vectors.iter().flatten().map(|&(feature, _)| feature).max().unwrap()];
    for step in 0..6000 {
        let mut gradient = weights.clone();
        for (row, vector) in vectors.iter().enumerate() {
            let slope = slope(dot(&weights, vector), row);
            vector.iter().for_each(|&(feature, value)| gradient[feature] += slope * f64::from(value));
        }
        let rate = 0.002 / (1.0 + f64::from(step) / 1000.0);
        weights.iter_mut().zip(gradient).for_each(|(weight, slope)| *weight -= rate * slope);
    }
    weights
}

#[test]
fn classifiers_reach_the_optimum_of_liblinears_objectives() {
    let dataset = two_classes(1200, 1);
    let rows = dataset.rows();
    let (train, test) = rows.split_at(120);
    let sign = |row: usize| if dataset.targets[row].labels.contains(1) { 1.0 } else { -1.0 };
    type Slope = fn(f64) -> f64;
    let losses: [(&str, Slope); 3] = [
        ("svm", |margin| -2.0 * (1.0 - margin).max(0.0)),
        ("hinge-svm", |margin| if margin < 1.0 { -1.0 } else { 0.0 }),
        ("logistic", |margin| -1.0 / (1.0 + margin.exp())),
    ];
    for (learner, slope) in losses {
        let recipe = classifier(&format!("words = [1, 2]; weight = 'tf-idf'; l2 = true; learner = '{learner}'"));
        let trainer = Trainer::new(builtin(), &dataset, &recipe).unwrap();
        let weights = descend(&trainer.vectors(train, train), |output, row| sign(row) * slope(sign(row) * output));
        let own = predict(&trainer.fit(train), &dataset, test);
        let plain = trainer.vectors(train, test).into_iter().map(|vector| dot(&weights, &vector));
        let differing: Vec<_> =
            own.iter().zip(plain).filter(|(own, plain)| own.predicted.unwrap().contains(1) != (*plain > 0.0)).collect();
        assert!(
            differing.len() < 20 && differing.iter().all(|(_, plain)| plain.abs() < 0.03),
            "{learner}: {differing:?}"
        );
    }
}

#[test]
fn regression_reaches_its_optimum() {
    let (texts, stars) = reviews(400, 2);
    let dataset = dataset(&texts, &stars, LabelOptions { task: Some(Task::Regression), ..Default::default() });
    let rows = dataset.rows();
    let (train, test) = rows.split_at(120);
    let trainer =
        Trainer::new(builtin(), &dataset, &classifier("words = [1]; weight = 'tf'; l2 = true; learner = 'regression'"))
            .unwrap();
    let mean = stars[..120].iter().sum::<usize>() as f64 / 120.0;
    let weights = descend(&trainer.vectors(train, train), |output, row| {
        let error = output + mean - stars[row] as f64;
        2.0 * (error.abs() - 0.1).max(0.0).copysign(error)
    });
    for (own, vector) in predict(&trainer.fit(train), &dataset, test).iter().zip(trainer.vectors(train, test)) {
        let plain = (mean + dot(&weights, &vector)).clamp(1.0, 5.0);
        assert!((own.score.unwrap() - plain).abs() < 0.1, "{own:?} against {plain}");
        assert_eq!(own.predicted.unwrap().first(), Some((own.score.unwrap() - 0.5) as usize));
    }
}

#[test]
fn naive_bayes_picks_the_likeliest_class() {
    let (texts, stars) = reviews(500, 3);
    let (train, test) = texts.split_at(200);
    let model = fit(
        &dataset(train, &stars[..200], LabelOptions::default()),
        &classifier("words = [1]; weight = 'tf'; learner = 'naive-bayes'"),
    );
    let of_class = |class: usize| train.iter().zip(&stars).filter(move |&(_, &own)| own == class).map(|(text, _)| text);
    let likelihood = |text: &str, class: usize| {
        let words: Vec<_> = of_class(class).flat_map(|text| text.split(' ')).collect();
        let chance = |word| (words.iter().filter(|&&own| own == word).count() + 1) as f64 / (words.len() + 24) as f64;
        text.split(' ').map(chance).product::<f64>() * (of_class(class).count() + 1) as f64
    };
    let mut analyzer = Analyzer::new(&model);
    for text in test {
        let best = (1..=5).max_by(|&a, &b| likelihood(text, a).total_cmp(&likelihood(text, b))).unwrap();
        assert_eq!(analyzer.analyze(text).label(), Some(&*best.to_string()), "{text}");
    }
}

#[test]
fn balancing_finds_more_of_a_rare_class() {
    let (texts, stars) = reviews(3000, 4);
    let mut rng = fastrand::Rng::with_seed(0);
    let labels: Vec<_> =
        stars.iter().map(|&stars| if stars == 5 && rng.f32() < 0.35 { "rare" } else { "usual" }).collect();
    let dataset = dataset(&texts, &labels, LabelOptions::default());
    let rows = dataset.rows();
    let recall = |balance: &str| {
        let recipe = format!("balance = '{balance}'\n[[classifier]]\nwords = [1]\ncost = [0.1]").parse().unwrap();
        let model = Trainer::new(builtin(), &dataset, &recipe).unwrap().fit(&rows[..2000]);
        sentira::evaluate::Measures::of(&predict(&model, &dataset, &rows[2000..])).macro_recall
    };
    let plain = recall("none");
    for balance in ["weights", "sample", "thresholds"] {
        assert!(recall(balance) > plain + 0.15, "{balance}: {} against {plain}", recall(balance));
    }
}
