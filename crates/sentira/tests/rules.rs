//! The language of rules, and rules as a model.

use sentira::{Analyzer, Model, Rules, builtin, lexicon::read_categories};

fn model(rules: &str) -> Model {
    let categories = read_categories("word\tcategory\nsister\tKin\ngreat aunt\tKin\n").unwrap();
    builtin().of_rules(rules.parse().unwrap(), &categories).unwrap()
}

/// Each match, as `label=words`.
fn matches(model: &Model, text: &str) -> Vec<String> {
    let mut analyzer = Analyzer::new(model).with_language("en".parse().unwrap()).unwrap();
    analyzer.read(text).rule_matches().iter().map(|own| format!("{}={}", own.label, own.span.text)).collect()
}

#[test]
fn each_part_of_the_language_matches_what_it_says() {
    let cases: [(&str, &str, &[&str]); 18] = [
        ("thank you", "THANK You, and thank them", &["THANK You"]),
        ("cat", "a catalogue", &[]),
        ("cat*", "a catalogue", &["catalogue"]),
        ("<break>", "It broke and the lid was broken", &["broke", "broken"]),
        ("very <ADJ>", "She is very tall and runs very often", &["very tall"]),
        ("<book.VERB>", "We booked a room, and I read a book", &["booked"]),
        ("my @kin", "my great aunt and my dog", &["my great aunt"]),
        ("so? (slow | late)", "so slow and late", &["so slow", "late"]),
        ("too _ to", "too hot to eat, too to", &["too hot to"]),
        ("money ..2 back", "money is not back, money is not ever back", &["money is not back"]),
        ("money ..4 back", "Good money. Come back", &[]),
        ("not good", "Do not\nGood food", &[]),
        ("is !not good", "it is so good, it is not good", &["is so good"]),
        ("^ call", "Call me. I call you. call him", &["Call", "call"]),
        ("though $", "though it is good though.", &["though"]),
        ("why \"?\"", "why? why not", &["why?"]),
        ("价格 太? 高", "价格太高了", &["价格太高"]),
        ("a\n  | b # or c", "a b c", &["a", "b"]),
    ];
    for (pattern, text, expected) in cases {
        let expected = Vec::from_iter(expected.iter().map(|own| format!("x={own}")));
        assert_eq!(matches(&model(&format!("x: {pattern}")), text), expected, "{pattern}");
    }
}

#[test]
fn an_earlier_rule_takes_its_words_from_later_ones() {
    let model = model("$glad = happy | glad\nignore: not $glad\njoy: $glad\nwish: happy birthday");
    assert_eq!(matches(&model, "not happy, not glad"), [""; 0]);
    assert_eq!(matches(&model, "happy birthday"), ["joy=happy"]);
}

#[test]
fn a_mistake_is_placed_by_line_and_column() {
    let deep = format!("x: {}a{}", "(".repeat(9000), ")".repeat(9000));
    let doubling: String = (1..40).map(|at| format!("$a{at} = $a{0} $a{0}\n", at - 1)).collect();
    let cases = [
        ("x: a\ny: (b | c", (2, 4), "not closed"),
        ("x: é $gone", (1, 6), "not defined"),
        ("x: a ..99 b", (1, 6), "from 1 to 30"),
        ("x: <NOUNS>", (1, 4), "no part of speech"),
        ("\r\n\r\nx: a?", (3, 1), "no word at all"),
        ("x: a * b", (1, 6), "without bound"),
        ("x: !(a !b)", (1, 4), "another"),
        ("x: *ing", (1, 4), "only end"),
        ("x: a\ny b", (2, 1), "indent"),
        ("just words", (1, 1), "its label"),
        (&deep, (1, 55), "nested"),
        (&format!("$a0 = a\n{doubling}x: $a39"), (41, 1), "200000 parts"),
    ];
    for (source, place, problem) in cases {
        let error = source.parse::<Rules>().unwrap_err();
        assert!((error.line, error.column) == place && error.problem.contains(problem), "{error}");
    }
    let error = builtin().of_rules("x: my @Kin".parse().unwrap(), &Default::default()).err().unwrap();
    assert_eq!((error.line, error.column), (1, 7));
}

#[test]
fn beside_a_model_a_rule_decides_and_is_in_the_explanation() {
    let rules = "negative: switch* to".parse().unwrap();
    let ruled = builtin().with_rules(rules, &Default::default(), builtin()).unwrap();
    let mut analyzer = Analyzer::new(&ruled);
    assert_eq!(analyzer.analyze("What a lovely day"), sentira::analyze("What a lovely day"));

    let mut reading = analyzer.read("I am happily switching to a great new bank");
    let (prediction, evidence) = (reading.prediction(), reading.evidence());
    assert_eq!(prediction.label(), Some("negative"));
    assert!(evidence.iter().any(|own| own.rule.as_deref() == Some("negative") && own.span.text == "switching to"));
    assert!((evidence.iter().map(|own| own.contribution).sum::<f64>() - prediction.score().unwrap()).abs() < 1e-9);
}

#[test]
fn of_two_matches_of_the_same_words_only_the_first_explains_the_score() {
    let model = model("negative: tablet\nneutral: _");
    assert_eq!(Analyzer::new(&model).read("tablet").evidence().iter().map(|own| own.contribution).sum::<f64>(), -1.0);
}

/// A pattern of the words a, b and c, with every run of words that it stands for; `_` is any word.
fn pattern(rng: &mut fastrand::Rng, depth: usize) -> (String, Vec<String>) {
    if depth == 0 {
        return match rng.choice(["a", "b", "c", "a", "b", "_", "..2"]).unwrap() {
            "..2" => ("..2".into(), ["", "_", "__"].map(String::from).into()),
            word => (word.into(), vec![word.into()]),
        };
    }
    let [(left, lefts), (right, rights)] = [depth - 1, rng.usize(..depth)].map(|depth| pattern(rng, depth));
    match rng.u8(..4) {
        0 => (format!("({left} | {right})"), [lefts, rights].concat()),
        1 => (format!("({left})?"), [lefts, vec![String::new()]].concat()),
        _ => {
            let joined = lefts.iter().flat_map(|left| rights.iter().map(move |right| format!("{left}{right}")));
            (format!("{left} {right}"), joined.collect())
        }
    }
}

#[test]
fn any_pattern_takes_the_longest_matches_from_the_left() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (source, runs) = pattern(&mut rng, 3);
        let Ok(rules) = format!("x: {source}").parse() else {
            assert!(runs.iter().any(String::is_empty), "{source}");
            continue;
        };
        let words = Vec::from_iter((0..30).map(|_| rng.choice(["a", "b", "c"]).unwrap()));
        let (mut expected, mut rest) = (Vec::new(), &words[..]);
        while !rest.is_empty() {
            let fits = |run: &&String| {
                run.len() <= rest.len() && run.chars().zip(rest).all(|(own, word)| own == '_' || word.starts_with(own))
            };
            let longest = runs.iter().filter(fits).map(String::len).max();
            expected.extend(longest.map(|len| format!("x={}", rest[..len].join(" "))));
            rest = &rest[longest.unwrap_or(1)..];
        }
        let model = builtin().of_rules(rules, &Default::default()).unwrap();
        assert_eq!(matches(&model, &words.join(" ")), expected, "{source}");
    }
}

#[test]
fn no_jumble_of_marks_causes_a_panic() {
    let parts =
        ["x:", "\n", " ", "$", "a", "=", "(", ")", "|", "?", "!", "^", "..", "3", "<", ">", "\"", "@", "*", "好", "."];
    let (mut rng, mut sound) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..20_000 {
        let source = format!("x: {}", String::from_iter((0..rng.usize(..9)).map(|_| rng.choice(parts).unwrap())));
        let rules = source.parse::<Rules>().ok().filter(|own| !own.needs_parse() && sound < 500);
        if let Some(model) = rules.and_then(|own| builtin().of_rules(own, &Default::default()).ok()) {
            matches(&model, "a 好 3. a (a) x");
            sound += 1;
        }
    }
    assert_eq!(sound, 500);
}

#[test]
fn categories_are_read_in_each_usual_layout() {
    let names = |text: &str| Vec::from_iter(read_categories(text).unwrap().names().map(str::to_owned));
    for text in [
        "Entry,Source,Kin,Place\nAUNT#1,H4,Kin,\nHOME,H4,,Place\n",
        "aunt\tKin\t1\naunt\tWar\t0\nhome\tPlace\t1\n",
        "\u{feff}Word;Category\r\n\r\naunt;Kin\r\nhome;Place\r\n",
    ] {
        assert_eq!(names(text), ["Kin", "Place"], "{text}");
    }
    assert_eq!(names("word,valence,arousal,dominance\ncalm,7.5,2.0,6.5\n"), ["vad-413"]);
}
