//! What must hold of each of Sentira's own parsers, whatever it is given. Nothing may panic, and
//! what is accepted must then be usable. Run it from the repository's root.

mod files;

use std::{fs, sync::LazyLock};

use sentira::{
    Analyzer, Column, Context, Dataset, Focus, Model, Recipe, Rules, Trainer, lexicon,
    normalize::{self, Normalizing},
    opinions::{OpinionReader, Topics},
    syntax::{Parsing, read_conllu},
};

const TEXT: &str = "I didn't like the <b>room</b> :( but the staff were GREAT!!! No está nada mal. 服务不好";
const FIXTURES: &str = "crates/sentira/tests/fixtures";

/// One parser.
pub struct Target {
    /// Panics if these bytes show a fault.
    pub check: fn(&[u8]),
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

impl Target {
    /// `model`, `recipe`, `rules`, `lexicon`, `conllu` or `text`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "model" => Self { check: files::check, seeds: files::seeds },
            "recipe" => Self {
                check: recipe,
                seeds: || sentira::recipes().iter().map(|own| own.1.to_string().into()).collect(),
            },
            "rules" => Self {
                check: rules,
                seeds: || pieces(&["examples/tickets.rules", "examples/goemotions.rules"], "\n\n"),
            },
            "lexicon" => Self { check: lexicon, seeds: lexicons },
            "conllu" => Self { check: conllu, seeds: || pieces(&["examples/treebank.conllu"], "\n\n") },
            "text" => Self { check: text, seeds: || pieces(&["examples/reviews.csv", "examples/posts.txt"], "\n") },
            _ => return None,
        })
    }
}

fn pieces(paths: &[&str], separator: &str) -> Vec<Vec<u8>> {
    let texts = Vec::from_iter(paths.iter().map(|path| fs::read_to_string(path).expect("it is in the repository")));
    texts.iter().flat_map(|text| text.split_inclusive(separator).take(60)).chain([TEXT]).map(Into::into).collect()
}

fn lexicons() -> Vec<Vec<u8>> {
    let layouts = [
        r#"{"sick": 0.8, "not bad": 1, "mid*": -0.5}"#,
        "word;valence\nbueno;7,5\nmalo;2,1\n",
        "type=strongsubj len=1 word1=like pos1=verb stemmed1=y priorpolarity=positive\n",
        "%\n1\tposemo\n2\tnegemo\n%\ngreat\t1\nbad*\t2\n",
        "price: cost, cheap\nstaff: waiter\n",
    ];
    let files = pieces(&["examples/jargon.tsv", &format!("{FIXTURES}/lexicon-v1.tsv")], "\0");
    files.into_iter().chain(layouts.map(Into::into)).collect()
}

/// Everything that a reading can be asked, with spans that are the text's own.
fn read(analyzer: &mut Analyzer, text: &str) {
    let target = analyzer.model().needs_target().then_some(Focus::Chars(2..8));
    let texts = [text];
    let mut reading = analyzer.read_in(&texts, &Context { target, position: None });
    let (evidence, sentences) = (reading.evidence(), reading.sentences());
    for span in evidence.iter().map(|own| &own.span).chain(sentences.iter().map(|own| &own.span)) {
        assert_eq!(span.text, &text[span.bytes.clone()]);
        assert_eq!(span.chars, text[..span.bytes.start].chars().count()..text[..span.bytes.end].chars().count());
    }
}

fn recipe(bytes: &[u8]) {
    let Ok(recipe) = String::from_utf8_lossy(bytes).parse::<Recipe>() else { return };
    assert_eq!(recipe.to_string().parse::<Recipe>().expect("a printed recipe is sound"), recipe);
    // These would name files.
    let recipe = Recipe { parser: None, normalizer: None, ..recipe };
    let rows = (0..12)
        .map(|row| (format!("{} room {row}", ["a bad", "not a bad", "a great"][row % 3]), format!("{}", 1 + row % 3)));
    let (texts, labels): (Vec<_>, Vec<_>) = rows.unzip();
    let Ok(dataset) = Dataset::new(vec![Column::new("text", texts)], &labels, recipe.label_options()) else { return };
    let Ok(trainer) = Trainer::new(sentira::builtin(), &dataset, &recipe) else { return };
    read(&mut Analyzer::new(&trainer.fit(&dataset.rows())), TEXT);
}

fn rules(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    let Ok(rules) = source.parse::<Rules>() else { return };
    let categories = lexicon::read_topics("staff: staff, room").expect("they are sound");
    let Ok(model) = sentira::builtin().of_rules(rules, &categories) else { return };
    // Their own words are the likeliest to match.
    read(&mut Analyzer::new(&model), &source[..source.floor_char_boundary(120)]);
}

fn lexicon(bytes: &[u8]) {
    let (source, builtin) = (String::from_utf8_lossy(bytes), sentira::builtin());
    let text = format!("{TEXT} {}", &source[..source.floor_char_boundary(200)]);
    for own in [lexicon::read_categories, lexicon::read_topics].iter().filter_map(|read| read(&source).ok()) {
        Topics::new(builtin, &own);
    }
    drop(lexicon::Dictionary::default().add(&source, [None; 2]));
    let Ok(own) = lexicon::read(builtin, &source, None).or_else(|_| lexicon::read(builtin, &source, Some(1.0))) else {
        return;
    };
    for model in [builtin.with_overlay(own.lexicon.clone()).expect("it takes one"), builtin.of_lexicon(own.lexicon)] {
        let mut analyzer = Analyzer::new(&model);
        assert!(analyzer.analyze(&text).score().is_none_or(|score| score.abs() <= 1.0));
        read(&mut analyzer, &text);
    }
}

fn conllu(bytes: &[u8]) {
    static MODELS: LazyLock<[Model; 2]> = LazyLock::new(|| {
        ["dgrams", "elhuyar"]
            .map(|name| Model::open(format!("{FIXTURES}/{name}-v1.sentira")).expect("it is in the repository"))
    });
    let Ok(sentences) = read_conllu(&String::from_utf8_lossy(bytes)) else { return };
    let written: String = sentences.iter().map(ToString::to_string).collect();
    assert_eq!(read_conllu(&written).expect("what is written is sound").len(), sentences.len());
    let text = Vec::from_iter(sentences.iter().flat_map(|own| &own.words).map(|word| word.form.as_str())).join(" ");
    for (model, text) in MODELS.iter().flat_map(|model| [(model, &*text), (model, TEXT)]) {
        Analyzer::new(model).read_parsed(&[text], &sentences, &Context::default()).evidence();
    }
}

fn text(bytes: &[u8]) {
    let (text, mut analyzer) = (String::from_utf8_lossy(bytes), Analyzer::new(sentira::builtin()));
    read(&mut analyzer, &text);
    let mut reading = analyzer.read(&text);
    let total: f64 = reading.evidence().iter().map(|own| own.contribution).sum();
    assert!((total - reading.prediction().score().unwrap_or(0.0)).abs() < 1e-6);
    // What builds on the tokens is much slower, so one short text in eight goes on to it.
    let Some(language) = reading.prediction().language.filter(|_| text.len() < 200 && text.len() % 8 == 0) else {
        return;
    };
    read(&mut Analyzer::new(sentira::targets()), &text);
    normalize::builtin(language).map(|own| Normalizing::new(own).normalize(&text));
    let sentences = sentira::parser(language).map(|own| Parsing::new(own).parse(&text)).unwrap_or_default();
    assert!(sentences.iter().all(|own| own.heads().is_some()));
    OpinionReader::new(sentira::builtin(), None).map(|mut own| own.read(&[&text]).all.len());
}
