use sentira::{
    builtin,
    corpus::Contrast,
    counts::{Counting, Counts, Gathered, Gatherer},
    lexicon::{BuildOptions, Comparison, Entry, ExtractOptions, Lexicon, build, extract, median_threshold},
};

use crate::read;

fn count(counting: Counting, rows: &[(impl AsRef<str>, &str)]) -> Counts {
    let (mut gatherer, mut gathered) = (Gatherer::new(builtin(), &counting), Gathered::default());
    rows.iter().for_each(|(text, label)| gatherer.add(text.as_ref(), label, &mut gathered));
    let mut counts = Counts::new(counting);
    counts.add(&gathered).unwrap();
    counts
}

fn entry<'a>(lexicon: &'a Lexicon, term: &str) -> Option<&'a Entry> {
    lexicon.entries.iter().find(|entry| entry.term == term)
}

const ROWS: [(&str, &str); 4] =
    [("sun sun day", "positive"), ("Sun, rain!", "POS"), ("rain day", "negative"), ("rain sun", "negative")];

#[test]
fn plain_scores_are_the_thesis_equations() {
    let counts = count(Counting::plain(), &ROWS);
    let lexicon = build(builtin(), &counts, &BuildOptions::plain()).unwrap();
    let figures =
        Vec::from_iter(lexicon.entries.iter().map(|own| (own.term.as_str(), own.score, own.valence, own.count)));
    let ln = |ratio: f64| (ratio.ln() * 1e4).round() / 1e4;
    assert_eq!(
        figures,
        [
            ("sun", ln(2.0), Some(7.0), Some(4)),
            ("day", 0.0, Some(5.0), Some(2)),
            ("rain", ln(2.0 / 3.0), Some(3.6667), Some(3))
        ]
    );
    assert_eq!(lexicon.threshold, 0.0959);
    assert_eq!(median_threshold(builtin(), &lexicon, &["sun", "day", "day rain", "nothing known"]), Some(0.0));

    let filtered = |min_count, min_length| {
        build(builtin(), &counts, &BuildOptions { min_count, min_length, ..BuildOptions::plain() })
    };
    assert_eq!([filtered(Some(3), 1), filtered(Some(3), 4)].map(|own| own.unwrap().entries.len()), [2, 1]);
    assert!(filtered(Some(5), 1).unwrap_err().to_string().contains("--min-count"));
}

#[test]
fn sides_of_different_sizes_are_corrected_for() {
    let rows = [vec![("the sun", "5"); 90], vec![("the rain", "1"); 10], vec![("the fog", "3"); 50]].concat();
    let lexicon = build(builtin(), &count(Counting::default(), &rows), &BuildOptions::default()).unwrap();
    assert_eq!(entry(&lexicon, "the").unwrap().score, 0.0);
    assert_eq!(entry(&lexicon, "sun").unwrap().score, -entry(&lexicon, "rain").unwrap().score);
    assert_eq!(entry(&lexicon, "fog"), None);
}

#[test]
fn negated_words_count_for_the_other_side_and_idioms_are_kept() {
    let rows = [
        ("it is good", "positive", 20),
        ("it is not good", "negative", 60),
        ("so sick", "negative", 150),
        ("I want a holiday. It is a party but so sick", "negative", 20),
        ("a long beat", "negative", 150),
        ("what fun", "positive", 300),
        ("sick beat", "positive", 60),
        ("I can't wait", "positive", 80),
        ("I can't", "negative", 100),
    ];
    let rows = Vec::from_iter(rows.into_iter().flat_map(|(text, label, count)| vec![(text, label); count]));
    let lexicon = build(builtin(), &count(Counting::default(), &rows), &BuildOptions::default()).unwrap();
    let sign = |term: &str| entry(&lexicon, term).map(|own| own.score.signum());
    assert_eq!(
        ["good", "sick", "sick beat", "not good", "i can't"].map(sign),
        [Some(1.0), Some(-1.0), Some(1.0), None, None]
    );
    assert_eq!(entry(&lexicon, "good").unwrap().count, Some(80));
    assert_eq!(["wait", "holiday", "party"].map(sign), [None; 3], "they were in an idiom, a wish and a concession");
}

#[test]
fn shards_merge_into_exactly_the_whole() {
    let words = ["good", "goodness", "goodnight", "not", "bad", "l'eau", "it's", "好吃", "不", "🙂", ",", "but", "day"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut row = |_| {
        let text = Vec::from_iter((0..rng.usize(..8)).map(|_| words[rng.usize(..words.len())])).join(" ");
        let label =
            if text.contains("good day") { "Positive" } else { ["positive", "negative", "neutral"][rng.usize(..3)] };
        (text, label)
    };
    let (rows, counting) = (Vec::from_iter((0..3000).map(&mut row)), Counting { phrases: 3, ..Counting::default() });
    let files = Vec::from_iter(rows.chunks(701).rev().map(|shard| {
        let mut file = Vec::new();
        count(counting.clone(), shard).write(&mut file).unwrap();
        file
    }));
    let mut merged = Counts::read(&files[0][..]).unwrap();
    files[1..].iter().for_each(|file| merged.merge(&file[..]).unwrap());
    let [merged, whole] = [merged, count(counting, &rows)].map(|counts| {
        (
            build(builtin(), &counts, &BuildOptions::default()).unwrap(),
            extract(builtin(), &counts, ExtractOptions { top: 100_000, min_count: 1, phrases: 3 }, None).unwrap(),
        )
    });
    assert!(merged == whole && entry(&whole.0, "good day").is_some());

    assert!(Counts::new(Counting::plain()).merge(&files[0][..]).is_err());
    assert!(
        (0..files[0].len()).step_by(97).chain([files[0].len() - 1]).all(|len| Counts::read(&files[0][..len]).is_err())
    );
}

#[test]
fn extraction_ranks_by_likelihood_and_evidence_checks_it() {
    let rows =
        [vec![("lovely tuesday", "positive"); 12], vec![("tuesday", "positive"); 4], vec![("bus", "negative"); 28]]
            .concat();
    let counts = count(Counting::default(), &rows);
    let found = |evidence| {
        extract(builtin(), &counts, ExtractOptions { top: 2, min_count: 1, phrases: 1 }, evidence)
            .unwrap()
            .into_iter()
            .map(|own| (own.term, own.ratio, own.keep))
    };
    let ratio = |count: f64| (2e4 * count * 2f64.ln()).round() / 1e4;
    let expected = [("bus", ratio(28.0)), ("tuesday", ratio(16.0)), ("lovely", ratio(12.0))];
    assert!(found(None).eq(expected.map(|(term, ratio)| (term.to_owned(), ratio, true))));
    assert!(found(Some(builtin())).map(|own| own.2).eq([false, false, true]));
}

#[test]
fn labels_are_contrasted_by_equation_6_1() {
    let contrasts =
        Contrast::usual(&count(Counting::plain(), &[&ROWS[..], &[("day", "neutral")]].concat()), 1).unwrap();
    let p = |index: usize| Vec::from_iter(contrasts[index].terms.iter().map(|own| (own.term.as_str(), own.p)));
    assert_eq!(p(0), [("rain", 1.0), ("sun", 1.0), ("day", -0.3333)]);
    assert_eq!(p(1), [("sun", 0.5), ("day", 0.0), ("rain", -0.3333)]);
}

#[test]
fn a_comparison_is_on_the_references_scale() {
    let own =
        read("term\tscore\tvalence\tcount\nHappy\t2\t8\t500\ngrim\t-1\t2\t100\ntable\t-0.1\t4\t3\nextra\t1\t6\t900\n");
    let reference = read("word\tvalence\tpos\nhappy\t9\tadj\ngrim\t3\tadj\ntable\t6\tnoun\nrare\t1\tadj\n");
    let Comparison { all, frequent, adjectives, .. } = Comparison::new(builtin(), &own, &reference, 100, None);
    assert_eq!(
        (all.terms, all.coverage, all.kendall, all.mse, all.polarity_agreement),
        (3, 0.75, Some(1.0), Some(2.0), Some(0.6667))
    );
    assert_eq!(
        [frequent, adjectives].map(|own| own.map(|own| (own.terms, own.coverage))),
        [Some((2, 0.5)), Some((2, 0.6667))]
    );
}
