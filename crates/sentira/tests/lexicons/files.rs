use sentira::{builtin, lexicon, syntax::Tag};

use crate::{read, scores};

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let files = [
        "term\tscore\ngood\t1.5\nfed up\t-2\n",
        "good\t1.5\r\nfed up\t-2",
        "good\t1.5\t0.9\t[1, 2, 2]\rfed up\t-2\t0.4\t[-2, -2, -2]\r",
        "\u{feff}My words\n\nSCORE;Note;Word\n1,5;;good\n;;\n-2;\"a; b\";fed up\n",
        "good\t１.５\nfed up\t(2)\n",
        "good;1,5\nfed up;−2\n",
        "\"good\",\"1.5\"\n\"fed up\",-2\n",
        "# a comment, 3\ngood 1.5\nfed up -2\n",
        "good: 1.5\nfed up = -2\n",
        "word,freq,my score\ngood,10,1.5\nfed up,20,-2\n",
        "word,pos,neg\ngood,1.5,0\nfed up,0,2\n",
        ",0,1\n0,good,1.5\n1,fed up,-2\n",
        "Wort;Wert\ngood|ADJX;1,5\nfed up;-2\n",
        "good\t1.5\nfed_up   -2\n",
        "id|phrase|weight\n1|good|+1.5\n2|fed up|-2\n",
        r#"[{"word": "good", "score": 1.5}, {"word": "fed up", "score": -2}]"#,
    ];
    for text in files {
        assert_eq!(scores(&read(text)), [("good", 1.5), ("fed up", -2.0)], "{text:?}");
    }
    assert_eq!(scores(&read(r#"{"word": 1, "worse": -2}"#)), [("word", 1.0), ("worse", -2.0)]);
}

#[test]
fn the_usual_lexicons_read_as_they_come() {
    let clues = read(
        "type=strongsubj len=1 len=1 word1=vile pos1=adj stemmed1=n m priorpolarity=negative\n\
         type=weaksubj len=1 word1=meek pos1=anypos stemmed1=n polarity=positive priorpolarity=weakneg\n",
    );
    assert_eq!(scores(&clues), [("vile", -1.6), ("meek", -1.0)]);
    assert_eq!(clues.entries[0].tag, Some(Tag::Adj));
    let files: [(&str, &[_]); 6] = [
        (
            "Entry,Source,Positiv,Negativ,Role\rABLE#1,H4,Positiv,,\rAUNT,H4,,,Role\rACHE,H4,,Negativ,\r",
            &[("ABLE", 1.0), ("ACHE", -1.0)],
        ),
        ("####\n# 'lemma \t polarity'\n\na_flote\tpositive\nruin\tnegative\n", &[("a flote", 1.0), ("ruin", -1.0)]),
        (
            "Description,Word No.,Valence Mean,Arousal Mean\ngloom,1,2.5,4\nsun,2,8,5\n",
            &[("gloom", -2.5), ("sun", 3.0)],
        ),
        ("fun\tnoun\tpositive\nentry\tnoun\tneutral\n", &[("fun", 1.0), ("entry", 0.0)]),
        (
            "! Словарь\nбеда, Noun, беда, negative, fact\nрад, Adj, рад, positive, feeling\n",
            &[("беда", -1.0), ("рад", 1.0)],
        ),
        ("woe\tjoy\t0\nwoe\tnegative\t1\nwoe\tpositive\t0\nwoe\tsadness\t1\n", &[("woe", -1.0)]),
    ];
    for (text, expected) in files {
        assert_eq!(scores(&read(text)), expected, "{text:?}");
    }
    assert_eq!(
        scores(&read(";)\t1\n#fail\t-1\n; a comment\n:\"(\t-2\n")),
        [(";)", 1.0), ("#fail", -1.0), (":\"(", -2.0)]
    );
}

#[test]
fn a_plain_list_needs_its_polarity() {
    let list = ";;;;\n; Words\n\nNegative words\nno good\nerror 404, bad\n";
    let told = lexicon::read(builtin(), list, Some(-1.0)).unwrap().lexicon;
    assert_eq!(scores(&told), [("no good", -1.0), ("error 404", -1.0), ("bad", -1.0)]);
    assert!(lexicon::read(builtin(), list, None).unwrap_err().to_string().contains("negative=FILE"));
}

#[test]
fn a_file_that_could_be_misread_is_refused_with_its_cause() {
    let files = [
        ("word,rating\nsick,5\ntrash,1\n", "from 1 to 5"),
        ("word,valence,arousal\nhate,2,7\nlove,8,6\nslip,0,0\n", "from 0 to 8"),
        ("sick,0,8\nmid,-0,5\n", "decimal commas"),
        ("word,score\nsick,1,5\nmid,-1,5\n", "decimal comma"),
        ("word,freq,mine\nsick,10,1\nmid,20,-1\n", "several of its columns"),
    ];
    for (text, cause) in files {
        let error = lexicon::read(builtin(), text, None).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn malformed_lines_are_named_and_the_rest_is_read() {
    let text = "term\tscore\tkeep\ngood\t1\tyes\nbad\tminus one\tyes\n\n@someone\t1\tyes\nmeh\t-1\tNo\nfine\t1\tperhaps\nnice\t1\tY\n";
    let read = lexicon::read(builtin(), text, None).unwrap();
    assert_eq!(scores(&read.lexicon), [("good", 1.0), ("nice", 1.0)]);
    assert_eq!(Vec::from_iter(read.malformed.iter().map(|own| own.line)), [3, 5, 7]);
}

#[test]
fn no_file_causes_a_panic() {
    let parts = [
        "\t", ",", ";", "\n", "\r", " ", "\"", "#", "*", "'", "-", "1", "1e308", "nan", "positive", "term", "score",
        "é", "好", "{", "word1=",
    ];
    let (mut rng, mut opened) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let text = String::from_iter((0..rng.usize(..30)).map(|_| parts[rng.usize(..parts.len())]));
        if let Ok(read) = lexicon::read(builtin(), &text, rng.bool().then_some(1.0)) {
            opened += 1;
            let model = builtin().of_lexicon(read.lexicon);
            assert!(sentira::Analyzer::new(&model).analyze(&text).score().is_none_or(|score| score.abs() <= 1.0));
        }
    }
    assert!(opened > 100);
}

#[test]
fn each_built_in_lexicon_knows_its_plainest_words() {
    let cases = [
        ("en", "The food was wonderful", "The food was horrible"),
        ("es", "La comida estaba deliciosa", "La comida era horrible"),
        ("fr", "Le repas était délicieux", "Le repas était affreux"),
        ("ru", "Еда была отличная", "Еда была ужасная"),
        ("zh", "这里的菜很好吃", "这里的菜很难吃"),
    ];
    for (language, praise, complaint) in cases {
        let model = builtin().of_lexicon(lexicon::builtin(language.parse().unwrap()).unwrap().clone());
        let mut analyzer = sentira::Analyzer::new(&model);
        assert_eq!(
            [praise, complaint].map(|text| analyzer.analyze(text).label()),
            [Some("positive"), Some("negative")]
        );
        assert_eq!(Vec::from_iter(model.languages().into_iter().map(String::from)), [language]);
    }
}
