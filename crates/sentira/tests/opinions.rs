//! The built-in emotions, targets and opinions, on model-written sentences.

use sentira::{
    Analyzer, Focus, Status, builtin,
    lexicon::read_topics,
    opinions::{Act, OpinionReader, Opinions, Polarity, Relation, Topics},
};

fn felt(text: &str) -> Vec<&'static str> {
    Analyzer::new(sentira::emotions()).analyze(text).sentiment.unwrap().labels().collect()
}

fn towards(text: &str, target: Focus) -> Result<&'static str, Status> {
    let prediction = Analyzer::new(sentira::targets()).read_in(&[text], &target.into()).prediction();
    prediction.label().ok_or(prediction.status)
}

fn phrase(words: &str) -> Focus<'_> {
    Focus::Phrase(words.into())
}

fn opinions(text: &str) -> Opinions<'_> {
    OpinionReader::new(builtin(), None).unwrap().read(&[text])
}

fn judged<'a>(opinions: &'a Opinions) -> Vec<(&'a str, &'static str)> {
    opinions.all.iter().map(|own| (own.topic.as_deref().unwrap_or_default(), own.polarity.as_str())).collect()
}

#[test]
fn each_emotion_is_found_in_some_language() {
    let cases = [
        ("I am furious that they lied to me again", "anger"),
        ("Qué asco, la comida estaba podrida", "disgust"),
        ("J'ai très peur de rentrer seule", "fear"),
        ("Я так рада тебя видеть!", "joy"),
        ("我好难过，想哭", "sadness"),
        ("Wow, I never expected that!", "surprise"),
    ];
    for (text, emotion) in cases {
        assert!(felt(text).contains(&emotion), "{text}: {:?}", felt(text));
    }
    assert_eq!(felt("The meeting is on Tuesday in room four."), [""; 0]);
}

#[test]
fn emotions_from_another_models_tokens_are_the_same() {
    let (mut plain, mut emotions) = (Analyzer::new(builtin()), Analyzer::new(sentira::emotions()));
    for text in include_str!("fixtures/network-v1.tsv").lines() {
        assert_eq!(emotions.analyze_after(&plain.read(text)), emotions.analyze(text));
    }
}

#[test]
fn an_adjective_takes_its_side_from_its_noun() {
    let cases = [("Price is high", "price"), ("价格高", "价格"), ("价格高", "高")];
    assert_eq!(cases.map(|(text, target)| towards(text, phrase(target))), [Ok("negative"); 3]);
    let cases = [("Quality is high", "quality"), ("质量高", "质量"), ("质量高", "高")];
    assert_eq!(cases.map(|(text, target)| towards(text, phrase(target))), [Ok("positive"); 3]);
}

#[test]
fn a_target_is_whole_words_or_offsets() {
    let text = "The café's soup was wonderful, but the waiter was rude and the other soup was awful";
    assert_eq!(towards(text, phrase("SOUP")), Ok("positive"));
    assert_eq!(towards(text, Focus::PhraseNear("soup".into(), 68)), Ok("negative"));
    assert_eq!(towards(&text.replacen("soup", "SOUP", 1), Focus::PhraseNear("soup".into(), 11)), Ok("positive"));
    assert_eq!(Focus::of_cell("0-4", "Size 10-40"), Focus::Chars(0..4));
    assert_eq!(towards(text, Focus::of_cell("[39, 45]", text)), Ok("negative"));
    for missing in [phrase("wait"), phrase(""), Focus::Chars(80..900), Focus::Chars(3..4)] {
        assert_eq!(towards(text, missing), Err(Status::TargetNotFound));
    }
}

#[test]
fn two_clauses_give_two_opinions() {
    let found = opinions("The screen is great but the battery dies fast");
    assert_eq!(judged(&found), [("screen", "positive"), ("battery", "negative")]);
    assert_eq!(found.all[0].words, ["great"]);
    assert_eq!([0, 1].map(|at| found.all[at].relation), [None, Some(Relation::Contrast)]);
    let whole = found.whole(Some(-0.5));
    assert_eq!(whole.polarity, Polarity::Mixed);
    assert_eq!(whole.justification.unwrap().clause.text, "the battery dies fast");
}

#[test]
fn opinions_are_found_in_each_language() {
    let cases = [
        ("La comida es deliciosa pero el servicio es muy lento.", ["comida", "servicio"]),
        ("La chambre est magnifique mais le personnel est désagréable.", ["chambre", "personnel"]),
        ("Экран отличный, но батарея ужасная.", ["экран", "батарея"]),
        ("屏幕很好，但是电池很差。", ["屏幕", "电池"]),
    ];
    for (text, [liked, disliked]) in cases {
        assert_eq!(judged(&opinions(text)), [(liked, "positive"), (disliked, "negative")]);
    }
}

#[test]
fn holders_concessions_and_requests_are_marked() {
    let first = |text| opinions(text).all.remove(0);
    assert_eq!(first("My sister said that the pizza was terrible.").holder, Some("My sister"));
    assert_eq!(first("I think that the pizza was terrible.").holder, None);
    assert_eq!(first("Although the room was small, the view was superb.").relation, Some(Relation::Concession));
    assert_eq!(first("You should add a dark mode.").act, Act::Suggestion);
    let request = first("Please improve the service.");
    assert!(request.act == Act::Request && request.polarity != Polarity::Positive);
}

#[test]
fn topics_limit_opinions_and_paragraphs_roll_them_up() {
    let topics = Topics::new(builtin(), &read_topics("staff: waiter, manager\nfood: soup").unwrap());
    let text = "The waiters were rude. The view was lovely.\n\nThe soup was delicious.";
    let found = OpinionReader::new(builtin(), Some(&topics)).unwrap().read(&[text]);
    assert_eq!(judged(&found), [("staff", "negative"), ("food", "positive")]);
    assert_eq!([0, 1].map(|at| found.paragraph(at).polarity), [Polarity::Negative, Polarity::Positive]);
}

#[test]
fn every_span_of_any_text_is_where_it_says() {
    let parts = "the|food|was|great|but|,|.|\n|\r\n|although|she said|İ|ß|价格高|но|плохо|😀|<b>|&amp;|@a|http://a.b|'s|-|del|\u{200d}";
    let (parts, mut rng, mut count) = (Vec::from_iter(parts.split('|')), fastrand::Rng::with_seed(1), 0);
    let mut reader = OpinionReader::new(builtin(), None).unwrap();
    for _ in 0..1500 {
        let part = |_| [parts[rng.usize(..parts.len())], if rng.u8(..5) == 0 { "" } else { " " }];
        let text = String::from_iter((0..14).flat_map(part));
        let found = reader.read(&[&text]);
        for span in found.all.iter().flat_map(|own| own.aspect.iter().chain([&own.clause])).chain(&found.paragraphs) {
            assert_eq!(String::from_iter(text.chars().take(span.chars.end).skip(span.chars.start)), span.text);
            count += 1;
        }
    }
    assert!(count > 2000);
}
