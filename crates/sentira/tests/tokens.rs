//! What the built-in model's text tables make of what people type.

use sentira_core::text::Doc;

fn tokenised(text: &str) -> Doc {
    let mut doc = Doc::default();
    sentira::builtin().text_tables().tokenize(text, &mut doc);
    doc
}

#[track_caller]
fn assert_forms(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let doc = tokenised(text);
        let forms: Vec<_> = doc.tokens().iter().map(|token| str::from_utf8(doc.form(token)).unwrap()).collect();
        assert_eq!(forms.join(" "), *expected, "{text:?}");
    }
}

fn spans(text: &str) -> Vec<&str> {
    let doc = tokenised(text);
    (0..doc.tokens().len()).map(|index| &text[doc.span(text, index..index + 1)]).collect()
}

fn sentences(text: &str) -> Vec<&str> {
    let doc = tokenised(text);
    sentira::builtin().text_tables().sentences(&doc).into_iter().map(|tokens| &text[doc.span(text, tokens)]).collect()
}

#[test]
fn characters_are_folded() {
    assert_forms(&[
        ("Ｇｒｅａｔ！　ＯＫ", "great ! ok"),
        ("de\u{301}c\u{327}u DÉÇU", "déçu déçu"),
        ("плохои\u{306} всЁ все\u{308} за\u{301}мок", "плохой все все замок"),
        ("gr\u{200b}ea\u{ad}t\u{a0}\u{feff}ﬁlm", "great film"),
        ("𝐛𝐨𝐥𝐝 cœur", "bold coeur"),
        ("這個手機很爛。", "这 个 手 机 很 烂 ."),
        ("wait… «what»?!!!", "wait .. \" what \" ? !!"),
    ]);
}

#[test]
fn apostrophes_and_numbers_follow_their_language() {
    assert_forms(&[
        ("Don’t say it‘s John`s", "don't say it 's john 's"),
        ("l’hôtel n'est qu'à 3,5 km", "l' hôtel n' est qu' à 3,5 km"),
        ("'quoted' 10/10 at 7:30.", "' quoted ' 10 / 10 at 7:30 ."),
    ]);
}

#[test]
fn lookalike_letters_take_their_words_script() {
    assert_forms(&[
        ("grеаt", "great"),
        ("xopoший, это нe тo", "хороший , это не то"),
        ("this is а cоре", "this is а cope"),
    ]);
}

#[test]
fn html_is_decoded_and_its_tags_dropped() {
    assert_forms(&[
        ("<p class=\"x\">Tom &amp; Jerry&#39;s<br /><b>caf&eacute;</b></p>", "tom & jerry 's café"),
        ("&amp;quot;hi&amp;quot; &lt;3 AT&T &bogus;", "\" hi \" ❤ at & t & bogus ;"),
        ("\u{1b}[1;32mgreen\u{1b}[0m [1m]", "green [ 1m ]"),
        ("<style>.bad{color:red}</style>good", "good"),
        ("a<b and c>d <terrible>", "a < b and c > d < terrible >"),
    ]);
}

#[test]
fn links_addresses_and_handles_make_no_token() {
    assert_forms(&[
        ("see https://a.example/love_it?x=1&y=2, ok", "see , ok"),
        ("nice(http://a.example/b_(c)) www.awful.example", "nice ( )"),
        ("greathttp://t.co/x bit.ly/hate pic.twitter.com/x best-deals.com", "great"),
        ("@hate_you hi @happy.bsky.social @злой mail sad.face+1@mail.example.", "hi mail ."),
        ("@开心果 不好http://t.cn/x很差", "不 好 很 差"),
        (
            "a https://x.example/b-垃圾 https://zh.example/wiki/2008年地震 example.com:80/c example.com#d <http://e.example>",
            "a",
        ),
        ("好@Tom垃圾 @小明·开心:差 @user很好", "好 差 很 好"),
        ("@客服你们的产品太差了", "@ 客 服 你 们 的 产 品 太 差 了"),
        (".@bob: hi @bob.Bad mailto:a__b@x.example", "hi . bad"),
        ("Bad.Wifi/TV food.good/bad", "bad . wifi / tv food . good / bad"),
        ("#greathttp://t.co/x #http://t.co/y #best.com", "great"),
        ("bad.it broke, good and/or bad @ 5", "bad . it broke , good and / or bad @ 5"),
    ]);
}

#[test]
fn hashtags_split_at_capitals_digits_and_underscores() {
    assert_forms(&[("#NotHappy #BBCNews #best_day2024 #ОченьПлохо", "not happy bbc news best day 2024 очень плохо")]);
}

#[test]
fn emoticons_become_emoji_and_emoji_lose_their_modifiers() {
    assert_forms(&[
        ("ok:) :-))) :D :'( T_T (^_^) -_-", "ok 🙂 🙂 😃 😢 😢 ( 😊 ) 😒"),
        ("note:(see this) time:days", "note : ( see this ) time : days"),
        ("привет))) жаль(( (скобки) ну да) 1) раз", "привет )) жаль (( ( скобки ) ну да )) 1 ) раз"),
        ("good👍🏿❤️🤦🏽‍♀️x", "good 👍 ❤ 🤦 x"),
    ]);
}

#[test]
fn tokens_are_spans_of_the_original() {
    assert_eq!(
        spans("Caf&eacute; ＯＫ de\u{301}ja\u{300} 👨‍👩‍👧! :-)) 爛"),
        ["Caf&eacute;", "ＯＫ", "de\u{301}ja\u{300}", "👨‍👩‍👧", "!", ":-))", "爛"]
    );
}

#[test]
fn sentences_end_where_a_reader_would_end_them() {
    assert_eq!(
        sentences("Dr. J. Smith paid 3.50... and left. \"Why?\" 😡 no idea\nNext line<br>Last"),
        ["Dr. J. Smith paid 3.50... and left.", "\"Why?\" 😡", "no idea", "Next line", "Last"]
    );
    assert_eq!(sentences("很好。太贵了！还行"), ["很好。", "太贵了！", "还行"]);
    assert_eq!(sentences("很好。“太差了。”他说。"), ["很好。", "“太差了。”", "他说。"]);
    assert_eq!(sentences("10/10! #BadBox though"), ["10/10!", "#BadBox though"]);
    assert_eq!(sentences("Hola. ¿Qué tal? ¡Bien!"), ["Hola.", "¿Qué tal?", "¡Bien!"]);
    assert_eq!(sentences("So do I. It got an A. Good"), ["So do I.", "It got an A.", "Good"]);
}
