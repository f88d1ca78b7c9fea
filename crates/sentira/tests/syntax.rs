//! Parsing, CoNLL-U, and training a parser.

use proptest::{prelude::*, test_runner::RngSeed};
use sentira::syntax::{ParseScores, Parser, ParserOptions, Parsing, Sentence, read_conllu};

const TREEBANK: &str = include_str!("../../../examples/treebank.conllu");
const LANGUAGES: [&str; 5] = ["en", "es", "fr", "ru", "zh"];

fn parse(language: &str, text: &str) -> Vec<Sentence> {
    Parsing::new(sentira::parser(language.parse().unwrap()).unwrap()).parse(text)
}

fn forms(sentence: &Sentence) -> String {
    Vec::from_iter(sentence.words.iter().map(|word| word.form.as_str())).join(" ")
}

/// Written out and read back, which checks its numbers and that it has no cycle, it has one root.
#[track_caller]
fn check_is_tree(sentence: &Sentence) {
    let [again] = &read_conllu(&sentence.to_string()).unwrap()[..] else { panic!("not one sentence: {sentence}") };
    assert_eq!(
        again.to_string().split_whitespace().collect::<String>(),
        sentence.to_string().split_whitespace().collect::<String>()
    );
    assert_eq!(again.heads().unwrap().iter().filter(|&&head| head == 0).count(), 1);
    assert!(again.words.iter().all(|word| (word.head == Some(0)) == (word.relation == "root") && word.tag.is_some()));
}

#[test]
fn each_language_is_cut_into_its_treebank_s_words() {
    let cases = [
        ("en", "I don't like Anna’s e-mails.", "I do n't like Anna ’s e-mails .", ["like", "e-mail"]),
        ("es", "No me gustan las camas del hotel.", "No me gustan las camas de el hotel .", ["gustar", "cama"]),
        ("fr", "Je n'aime pas les chambres du haut.", "Je n' aime pas les chambres de le haut .", ["aimer", "chambre"]),
        ("ru", "Мы не любим плохие книги.", "Мы не любим плохие книги .", ["любить", "книга"]),
        ("zh", "我们不喜欢这个城市。", "我们 不 喜欢 这 个 城市 。", ["喜欢", "城市"]),
    ];
    for (language, text, words, [root, dependent]) in cases {
        let [sentence] = &parse(language, text)[..] else { panic!("{text} is one sentence") };
        assert_eq!(forms(sentence), words);
        let head_of = |lemma: &str| sentence.words.iter().find(|word| word.lemma == lemma).and_then(|word| word.head);
        assert_eq!(head_of(root), Some(0), "{sentence}");
        assert_eq!(sentence.words[head_of(dependent).expect(dependent) - 1].lemma, root, "{sentence}");
    }
}

#[test]
fn it_has_the_features_that_the_papers_use() {
    let words = &parse("en", "She has not found a better room.")[0].words;
    let features = [(1, "Person"), (1, "Mood"), (1, "Tense"), (2, "Polarity"), (5, "Degree")];
    assert_eq!(features.map(|(word, name)| words[word].feature(name)), ["3", "Ind", "Pres", "Neg", "Cmp"].map(Some));
}

#[test]
fn links_and_hashtags_are_words_and_markup_is_not() {
    let sentences = parse("en", "@ann: see http://t.co/x #NotHappy<br>Bye");
    assert_eq!(Vec::from_iter(sentences.iter().map(forms)), ["@ann : see http://t.co/x #NotHappy", "Bye"]);
}

#[test]
fn the_words_spell_the_text_whatever_its_markup_or_accents() {
    let written = parse("fr", "J'ai&nbsp;e\u{301}te\u{301} <b>ravi</b>.")[0].to_string();
    assert!(written.starts_with("# text = J'ai été ravi .\n") && written.contains("\tété\têtre\t"), "{written}");
    assert_eq!(parse("en", "#a#b#c")[0].words.len(), 3);
}

#[test]
fn another_treebank_s_conventions_are_not_taken_up() {
    let treebank = read_conllu(TREEBANK).unwrap();
    let others = [&read_conllu(&TREEBANK.replace("nsubj", "subject")).unwrap()[..40]; 2].concat();
    let options = ParserOptions { epochs: Some(80), others, ..ParserOptions::default() };
    let parser = sentira::train_parser(&treebank[..40], &options, |_, _| {}).unwrap();
    assert!(Parsing::new(&parser).measure(&treebank[40..])[0].las > 0.95);
}

#[test]
fn a_sentence_of_100_000_tokens_is_one_tree() {
    let [sentence] = &parse("en", &"the dog that saw , ".repeat(20_000))[..] else { panic!("it is one sentence") };
    assert_eq!(sentence.words.len(), 100_000);
    check_is_tree(sentence);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_trees_whose_tokens_are_its_own(
        language in 0..5usize,
        text in "(\\PC|[ \n\t\r\0\u{200b}.,'#@_&;-]|don't|du|des |好|ได้|10km|ﬁ|½|http://a.b|&amp;|:-\\)){0,30}",
    ) {
        let (mut end, mut kept) = (0, String::new());
        for sentence in parse(LANGUAGES[language], &text) {
            check_is_tree(&sentence);
            prop_assert!(sentence.start >= end && text[sentence.start..].starts_with(&sentence.text));
            end = sentence.start + sentence.text.len();
            kept.extend(sentence.tokens().map(|words| &sentence.text[words[0].span.clone()]));
        }
        let visible = |text: &str| text.replace(|letter: char| letter.is_whitespace() || letter.is_control(), "");
        prop_assert!(text.contains('<') || visible(&kept) == visible(&text), "{kept:?}");
    }
}

#[test]
fn comments_ranges_and_empty_nodes_are_ordinary() {
    let lines = "# note\n1-2 du _ _ _ _ _ _ _ SpaceAfter=No\n1 de de ADP _ _ 3 case _ _\n2 le le det _ _ 3 det _ _\n\
        2.1 est _ _ _ _ _ _ 3:cop _\n3 # # SYM _ _ 0 root _ Gloss=hash";
    let clean = lines.replace(' ', "\t");
    for text in [clean.clone(), format!("\u{feff}\r\n{}\r\n\r\n\r\n", clean.replace('\n', "\t\r\n"))] {
        let [sentence] = &read_conllu(&text).unwrap()[..] else { panic!("it is one sentence") };
        assert_eq!((sentence.text.as_str(), forms(sentence).as_str()), ("du#", "de le #"));
        assert_eq!((sentence.heads().unwrap(), sentence.words[2].notes.as_str()), (vec![3, 3, 0], "Gloss=hash"));
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("2 b b X _ _ 1 dep _", "9 of CoNLL-U's ten"),
        ("3 b b X _ _ 1 dep _ _", "where 2 is due"),
        ("2 b b NN _ _ 1 dep _ _", "no universal part of speech"),
        ("2 b b X _ _ one dep _ _", "no word's number"),
        ("2 b b X _ _ 3 dep _ _", "past the sentence"),
        ("2 b b X _ _ 2 dep _ _", "lead back to it"),
        ("2-9 b _ _ _ _ _ _ _ _", "past the end"),
        ("1-2 b _ _ _ _ _ _ _ _", "does not cover"),
    ];
    for (line, problem) in faults {
        let error = read_conllu(&format!("\n#\n1 a a X _ _ 0 root _ _\n{line}\n").replace(' ', "\t")).unwrap_err();
        assert!(error.line == 4 && error.problem.contains(problem), "{line}: {error}");
    }
}

#[test]
fn scores_count_words_that_are_cut_differently_as_wrong() {
    let read = |lines: &str| read_conllu(&lines.replace(' ', "\t")).unwrap();
    let right = read(
        "1 a a X _ _ 3 nmod:poss _ _\n2 b b X _ _ 3 dep _ _\n3 c c X _ _ 0 root _ _\n4 d d X _ _ 3 obj _ _\n5 e e X _ _ 3 dep _ _",
    );
    let found =
        read("1 a a X _ _ 3 nmod _ _\n2 b b SYM _ _ 3 obj _ _\n3 c c X _ _ 0 root _ _\n4 de de X _ _ 3 obj _ _");
    let scores = ParseScores::new(&right, &found);
    assert_eq!([scores.words, scores.upos, scores.uas, scores.las], [6.0, 4.0, 6.0, 4.0].map(|twice| twice / 9.0));
}

#[test]
fn a_parser_learns_a_treebank_the_same_on_any_threads() {
    let treebank = read_conllu(TREEBANK).unwrap();
    let (learnt, held_out) = treebank.split_at(65);
    let options = ParserOptions { epochs: Some(40), ..ParserOptions::default() };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| sentira::train_parser(learnt, &options, |_, _| {})).unwrap().to_bytes()
    });
    assert!(one == three);
    let parser = Parser::read(&one[..]).unwrap();
    let [given, raw] = Parsing::new(&parser).measure(held_out);
    assert!(
        [given.las, given.upos, given.lemmas, raw.words, raw.las].iter().all(|&score| score > 0.95),
        "{given:?} {raw:?}"
    );
}

#[test]
fn a_parser_learns_a_language_s_own_full_stop() {
    let treebank = read_conllu(&TREEBANK.replace(".\t.", "।\t।")).unwrap();
    let parser =
        sentira::train_parser(&treebank, &ParserOptions { epochs: Some(1), ..ParserOptions::default() }, |_, _| {})
            .unwrap();
    assert_eq!(Parsing::new(&parser).parse("we liked the bed। the room was clean।").len(), 2);
}

#[test]
fn each_built_in_parser_is_small_and_credited() {
    for parser in LANGUAGES.map(|language| sentira::parser(language.parse().unwrap()).unwrap()) {
        assert!(parser.to_bytes().len() <= 6_000_000 && parser.card().credit.contains("Universal Dependencies"));
    }
}
