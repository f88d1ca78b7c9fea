use sentira::{
    builtin,
    corpus::{Dropped, Family, Labeller, Markers, Polarity},
};

use crate::read;

fn every_marker() -> Markers {
    Markers::new(builtin(), &Family::NAMED.map(|own| own.0), Vec::new())
}

fn label(markers: &Markers, post: &str) -> Result<(Polarity, String), Dropped> {
    Labeller::new(markers).label(post, false).map(|post| (post.label, post.text))
}

#[test]
fn each_family_labels_alone_and_leaves_no_trace() {
    use {Family::*, Polarity::*};
    let cases = [
        (Western, "Home :-))) at last :D", Positive, "Home at last"),
        (Western, "miss you </3 (((", Negative, "miss you"),
        (Western, "见到你了：）", Positive, "见到你了"),
        (Eastern, "late again T_T", Negative, "late again"),
        (Eastern, "cake (^^)", Positive, "cake"),
        (Eastern, "oops >.<", Negative, "oops"),
        (Emoji, "❤️ the 🎂 👍🏽", Positive, "the 🎂"),
        (Brackets, "Ура))) отпуск)", Positive, "Ура отпуск"),
        (Brackets, "жаль(((а я(ждал", Negative, "жаль а я ждал"),
        (Weibo, "又下雨[泪]了[围观]", Negative, "又下雨了"),
    ];
    for (family, post, polarity, text) in cases {
        for (other, _) in Family::NAMED {
            let expected = if other == family { Ok((polarity, text.to_owned())) } else { Err(Dropped::Unmarked) };
            assert_eq!(label(&Markers::new(builtin(), &[other], Vec::new()), post), expected, "{post} by {other:?}");
        }
    }
}

#[test]
fn doubtful_posts_are_dropped() {
    let markers = every_marker();
    let cases = [
        ("won :) but tired :(", Dropped::Mixed),
        ("RT @anna: lovely day :)", Dropped::Retweet),
        ("//@小明:好开心[哈哈]", Dropped::Retweet),
        ("hm RT @anna: lovely day :)", Dropped::Unmarked),
        ("@anna :) https://example.org", Dropped::Wordless),
        ("see https://example.org/a and item b) too", Dropped::Unmarked),
        ("p<3 in C:/ here", Dropped::Unmarked),
        ("список: а) хлеб б) молоко(свежее", Dropped::Unmarked),
        ("Встреча (в пять) у входа", Dropped::Unmarked),
    ];
    for (post, reason) in cases {
        assert_eq!(label(&markers, post), Err(reason), "{post}");
    }
    assert_eq!(label(&markers, "great art @anna :)").unwrap().1, "great art @anna");
    let news = |post| Labeller::new(&markers).label(post, true).map(|post| post.label);
    assert_eq!([news("Rates rise"), news("Rates rise :(")], [Ok(Polarity::Neutral), Err(Dropped::Mixed)]);
}

#[test]
fn the_users_markers_overrule_the_built_in_ones() {
    let markers = Markers::new(builtin(), &[Family::Emoji], read("#blessed\t1\n😭\t1\n").entries);
    assert_eq!(label(&markers, "so cute 😭 #Blessed :("), Ok((Polarity::Positive, "so cute".to_owned())));
    assert_eq!(label(&markers, "a blessed day"), Err(Dropped::Unmarked));
}

#[test]
fn a_labelled_text_never_has_a_marker() {
    let parts = [
        ":", ")", "(", "-", "D", "^", "_", "T", " ", " ", "day", "день", "[", "泪", "]", "🙂", "\u{fe0f}", "<3", "@a",
        "\n",
    ];
    let (markers, mut rng, mut labelled) = (every_marker(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let post = String::from_iter((0..rng.usize(..12)).map(|_| parts[rng.usize(..parts.len())]));
        if let Ok((_, text)) = label(&markers, &post) {
            labelled += 1;
            assert_eq!(label(&markers, &text), Err(Dropped::Unmarked), "{post:?} left {text:?}");
        }
    }
    assert!(labelled > 1000);
}
