//! What holds for any text, and a few things that the built-in model must get right.

use proptest::{prelude::*, test_runner::RngSeed};
use sentira::{Analyzer, Status, analyze, builtin};

fn score(text: &str) -> f64 {
    analyze(text).score().unwrap_or_else(|| panic!("{text:?} was not scored"))
}

#[test]
fn plain_texts_get_their_label_and_language() {
    let cases: [(&str, [&str; 3]); 5] = [
        ("en", ["What a miserable, pointless evening.", "The lecture is in the east wing.", "Such a lovely garden!"]),
        ("es", ["Qué tarde más horrible.", "La conferencia es en la sala del este.", "¡Qué jardín tan precioso!"]),
        ("fr", ["Quelle soirée épouvantable.", "La conférence a lieu dans l'aile est.", "Quel jardin magnifique !"]),
        ("ru", ["Какой отвратительный вечер.", "Лекция пройдёт в восточном корпусе.", "Какой чудесный сад!"]),
        ("zh", ["今晚真是糟糕透顶。", "讲座在东楼举行。", "这个花园太美了！"]),
    ];
    for (language, texts) in cases {
        for (text, label) in texts.into_iter().zip(["negative", "neutral", "positive"]) {
            let prediction = analyze(text);
            assert_eq!((prediction.label(), prediction.language), (Some(label), language.parse().ok()), "{text}");
        }
    }
}

#[test]
fn short_and_mixed_texts_are_scored() {
    for text in ["ok 👍", "👍", "lol", "meh", "10/10", "да", "好", "non", "Merci, great job, очень круто"]
    {
        assert_eq!(analyze(text).status, Status::Ok, "{text}");
    }
    assert_eq!(analyze("ok 👍").label(), Some("positive"));
    assert_eq!(analyze("👍").language, None);
}

#[test]
fn other_languages_are_refused_unless_one_is_forced() {
    let texts = [
        "Der Zug hatte heute wieder Verspätung.",
        "Il treno è arrivato di nuovo in ritardo.",
        "O comboio chegou atrasado outra vez, não gostei.",
        "Потяг знову запізнився на годину.",
        "電車がまた遅れました。",
        "მატარებელი ისევ დააგვიანდა",
    ];
    let mut forced = Analyzer::new(builtin()).with_language("EN-gb".parse().unwrap()).unwrap();
    for text in texts {
        assert_eq!((analyze(text).status, analyze(text).sentiment), (Status::UnsupportedLanguage, None), "{text}");
        assert_eq!(forced.analyze(text).language, "en".parse().ok());
    }
    assert!(Analyzer::new(builtin()).with_language("de".parse().unwrap()).is_err());
}

#[test]
fn a_text_with_nothing_to_read_is_empty() {
    for text in ["", " \t\u{a0}\u{200b}\n", "@someone https://a.example/b", "<br/>"] {
        assert_eq!(analyze(text).status, Status::Empty, "{text:?}");
    }
}

#[test]
fn other_spellings_score_as_the_plain_one() {
    let pairs = [
        ("what a day #notimpressed", "what a day not impressed"),
        ("un service execrable", "un service exécrable"),
        ("the staff were wonderfull", "the staff were wonderful"),
        ("the staff were wnoderful", "the staff were wonderful"),
        ("這個服務真讓人失望", "这个服务真让人失望"),
        ("my Muslim neighbour said so", "my Christian neighbour said so"),
    ];
    for (typed, plain) in pairs {
        assert_eq!(analyze(typed).sentiment, analyze(plain).sentiment, "{typed}");
    }
}

#[test]
fn emphasis_raises_the_score_and_not_the_confidence() {
    let confidence = |text| analyze(text).sentiment.unwrap().confidence;
    for stressed in ["the soup was GOOD", "the soup was goooood"] {
        assert!(score(stressed) > score("the soup was good"));
        assert_eq!(confidence(stressed), confidence("the soup was good"));
    }
    assert!(score("the soup was superb") > score("the soup was decent"));
}

#[test]
fn a_long_text_is_read_to_its_end() {
    let filler = "The parcel is on the table. ".repeat(180_000);
    let text = format!("{filler}Horrible!");
    let mut analyzer = Analyzer::new(builtin());
    let last = analyzer.read(&text).sentences().pop().unwrap();
    assert_eq!((last.span.chars.start, last.prediction.label()), (filler.len(), Some("negative")));
    assert!(score(&format!("{filler}{}", "Horrible! ".repeat(20_000))) < score(&filler) - 0.2);
    assert_eq!(analyze(&"😍".repeat(100_000)).label(), Some("positive"));
    assert_eq!(analyze(&"a".repeat(sentira::MAX_TEXT_BYTES + 1)).status, Status::BadRow);
}

/// Each of these would take minutes if any scan started again from every character.
#[test]
fn awkward_repetition_takes_linear_time() {
    for piece in [
        "<a ", "a.", "@a", "a@", "(", "( ", ":", "&amp;", "&", "#a", "a'", "1,", "e\u{301}", "aе ", "w.com", "http://",
        "@好", "^_", "a-",
    ] {
        let text = piece.repeat(300_000);
        let mut analyzer = Analyzer::new(builtin()).with_language("en".parse().unwrap()).unwrap();
        let mut reading = analyzer.read(&text);
        assert_eq!(reading.sentences().is_empty(), reading.prediction().status == Status::Empty, "{piece}");
    }
}

/// Fragments that reach every rule of the tokeniser, glued at random.
fn awkward_text() -> impl Strategy<Value = String> {
    let fragments = "good|bad|NOT|sooo|l|t|s|9|é|ﬁ|…|плохо|о|好|不|機|ツ|👍|🏿|🇫|\u{200d}|\u{301}|\u{200b}|\u{fe0f}|\0|\n| | | |'|’|.|!|:|;|(|)|（|<|>|/|=|\"|-|_|^|#|@|&|&amp;|&#x1F600;|&lt;|<br>|http|://|www|.com";
    let fragment = prop::sample::select(fragments.split('|').map(str::to_owned).collect::<Vec<_>>());
    prop::collection::vec(prop_oneof![12 => fragment, 1 => any::<char>().prop_map(String::from)], 0..24)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn evidence_adds_up_and_every_span_is_true(text in awkward_text()) {
        let mut analyzer = Analyzer::new(builtin()).with_language("en".parse().unwrap()).unwrap();
        let mut reading = analyzer.read(&text);
        let (evidence, sentences) = (reading.evidence(), reading.sentences());
        let total: f64 = evidence.iter().map(|word| word.contribution).sum();
        prop_assert!((total - reading.prediction().score().unwrap_or(0.0)).abs() < 1e-9);
        for span in evidence.iter().map(|word| &word.span).chain(sentences.iter().map(|sentence| &sentence.span)) {
            prop_assert_eq!(span.text, text.chars().take(span.chars.end).skip(span.chars.start).collect::<String>());
            prop_assert_eq!(span.text, &text[span.bytes.clone()]);
        }
    }

    #[test]
    fn a_result_does_not_depend_on_the_text_before(before in awkward_text(), text in awkward_text()) {
        analyze(&before);
        prop_assert_eq!(analyze(&text), Analyzer::new(builtin()).analyze(&text));
    }

    #[test]
    fn a_label_agrees_with_its_score(text in awkward_text()) {
        if let Some(sentiment) = analyze(&text).sentiment {
            let (label, score) = (sentiment.labels().next().unwrap(), sentiment.score.unwrap());
            prop_assert!(score.abs() <= 1.0 && (0.3333..=1.0).contains(&sentiment.confidence));
            prop_assert!(label != "positive" || score >= 0.0);
            prop_assert!(label != "negative" || score <= 0.0);
        }
    }

    #[test]
    fn links_and_handles_change_nothing(
        words in prop::collection::vec(prop::sample::select(vec!["Zorblat", "not", "good,", "BAD", ":)", "ужас((", "(", "fine)", "很好", "."]), 1..7),
        extra in prop::sample::select(vec!["@i_hate_you", "@Любовь", "https://love.example/best:)x", "www.awful.example/a_(b)", "t.co/Sad"]),
        place in any::<prop::sample::Index>(),
    ) {
        let mut longer = words.clone();
        longer.insert(place.index(words.len() + 1), extra);
        prop_assert_eq!(analyze(&longer.join(" ")), analyze(&words.join(" ")));
    }
}
