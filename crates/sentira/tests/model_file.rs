//! Saved models open whole, and score as they did when they were saved.

use sentira::{
    Analyzer, Focus, FormatError, Model,
    normalize::{Normalizer, Normalizing},
    syntax::{Parser, Parsing},
};

const SAVED: &[u8] = include_bytes!("fixtures/network-v1.sentira");
const TRAINED: [(&[u8], &str); 12] = [
    (include_bytes!("fixtures/classes-v1.sentira"), include_str!("fixtures/classes-v1.tsv")),
    (include_bytes!("fixtures/multi-label-v1.sentira"), include_str!("fixtures/multi-label-v1.tsv")),
    (include_bytes!("fixtures/regression-v1.sentira"), include_str!("fixtures/regression-v1.tsv")),
    (include_bytes!("fixtures/dgrams-v1.sentira"), include_str!("fixtures/dgrams-v1.tsv")),
    (include_bytes!("fixtures/overlay-v1.sentira"), include_str!("fixtures/overlay-v1.tsv")),
    (include_bytes!("fixtures/judge-v1.sentira"), include_str!("fixtures/judge-v1.tsv")),
    (include_bytes!("fixtures/elhuyar-v1.sentira"), include_str!("fixtures/elhuyar-v1.tsv")),
    (include_bytes!("fixtures/normalizer-v1.sentira"), include_str!("fixtures/normalizer-v1.tsv")),
    (include_bytes!("fixtures/rules-v1.sentira"), include_str!("fixtures/rules-v1.tsv")),
    (include_bytes!("fixtures/hierarchy-v1.sentira"), include_str!("fixtures/hierarchy-v1.tsv")),
    (include_bytes!("fixtures/target-v1.sentira"), include_str!("fixtures/target-v1.tsv")),
    (include_bytes!("fixtures/taught-v1.sentira"), include_str!("fixtures/taught-v1.tsv")),
];

/// If this fails, a change to the code has changed what users' saved models do. Never rewrite the
/// scores: keep the old behaviour for the old format version.
#[test]
fn a_version_1_network_scores_as_it_did() {
    let model = Model::read(SAVED).unwrap();
    let mut analyzer = Analyzer::new(&model);
    for line in include_str!("fixtures/network-v1.tsv").lines().skip(1) {
        let text = line.split('\t').next().unwrap();
        let prediction = analyzer.analyze(text);
        let sentiment = prediction.sentiment.map_or("\t\t".to_owned(), |own| {
            format!("{}\t{:.4}\t{:.4}", prediction.label().unwrap(), own.score.unwrap(), own.confidence)
        });
        let language = prediction.language.map_or(String::new(), String::from);
        assert_eq!(format!("{text}\t{sentiment}\t{language}\t{}", prediction.status), line);
    }
}

#[test]
fn version_1_models_and_lexicons_score_as_they_did() {
    let lexicon =
        sentira::lexicon::read(sentira::builtin(), include_str!("fixtures/lexicon-v1.tsv"), None).unwrap().lexicon;
    let lexicon = (sentira::builtin().of_lexicon(lexicon), include_str!("fixtures/lexicon-v1-scores.tsv"));
    for (model, scores) in
        TRAINED.map(|(bytes, scores)| (Model::read(bytes).unwrap(), scores)).into_iter().chain([lexicon])
    {
        let mut analyzer = Analyzer::new(&model);
        for line in scores.lines().skip(1) {
            let fields: Vec<_> = line.split('\t').take(2).collect();
            let prediction = match model.needs_target() {
                true => analyzer.read_in(&fields[..1], &Focus::of_cell(fields[1], fields[0]).into()).prediction(),
                false => analyzer.read_fields(&fields).prediction(),
            };
            let labels = prediction.sentiment.map_or(String::new(), |own| Vec::from_iter(own.labels()).join("|"));
            let [score, confidence] = [prediction.score(), prediction.confidence()]
                .map(|own| own.map_or(String::new(), |own| format!("{own:.4}")));
            let language = prediction.language.map_or(String::new(), String::from);
            assert_eq!(
                format!("{}\t{labels}\t{score}\t{confidence}\t{language}\t{}", fields.join("\t"), prediction.status),
                line
            );
        }
    }
}

#[test]
fn a_version_1_parser_parses_as_it_did() {
    let (model, texts) = TRAINED[3];
    let parser = Parser::read(&Model::read(model).unwrap().parsers().next().unwrap().to_bytes()[..]).unwrap();
    let mut parsing = Parsing::new(&parser);
    let sentences = texts.lines().skip(1).flat_map(|line| parsing.parse(line.split('\t').next().unwrap()));
    assert_eq!(sentences.map(|own| own.to_string()).collect::<String>(), include_str!("fixtures/parser-v1.conllu"));
}

#[test]
fn a_version_1_normalizer_rewrites_as_it_did() {
    let (model, texts) = TRAINED[7];
    let bytes = Model::read(model).unwrap().normalizers().next().unwrap().to_bytes();
    let normalizer = Normalizer::read(&bytes[..]).unwrap();
    let mut normalizing = Normalizing::new(&normalizer);
    let normal = texts.lines().skip(1).map(|line| normalizing.normalize(line.split('\t').next().unwrap()));
    assert_eq!(Vec::from_iter(normal), Vec::from_iter(include_str!("fixtures/normalizer-v1.txt").lines()));
}

#[test]
fn a_tampered_parser_is_refused_or_parses_without_a_panic() {
    let (mut rng, mut opened) = (fastrand::Rng::with_seed(1), 0);
    let saved = Model::read(TRAINED[3].0).unwrap().parsers().next().unwrap().to_bytes();
    for case in 0..200 {
        let mut bytes = saved.clone();
        (0..1 << (case % 10)).for_each(|_| bytes[rng.usize(32..[900, saved.len()][case % 2])] = rng.u8(..));
        let checksum = crc32fast::hash(&bytes[32..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(parser) = Parser::read(&bytes[..]) {
            opened += 1;
            assert!(Parsing::new(&parser).parse(TRAINED[3].1).iter().all(|sentence| sentence.heads().is_some()));
        }
    }
    assert!(opened > 0);
}

fn every_file() -> impl Iterator<Item = &'static [u8]> + Clone {
    [SAVED].into_iter().chain(TRAINED.map(|(bytes, _)| bytes))
}

#[test]
fn a_model_is_written_as_it_was_read() {
    assert!(every_file().all(|bytes| Model::read(bytes).unwrap().to_bytes() == bytes));
}

#[test]
fn a_bad_file_says_what_is_wrong_with_it() {
    let mut newer = SAVED.to_vec();
    newer[8] = 200;
    assert!(matches!(Model::read(&newer[..]), Err(FormatError::Newer(200))));
    assert!(matches!(Model::read(&SAVED[..5000]), Err(FormatError::Truncated(5000))));
    assert!(matches!(Model::read(&b"id,text\n"[..]), Err(FormatError::Foreign)));
}

/// With its checksum mended, a changed file gets past the first check, and must still do no harm.
#[test]
fn a_tampered_file_is_refused_or_scores_without_a_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut refused, mut opened) = (0, 0);
    for (case, bytes) in every_file().flat_map(|bytes| (0..400).zip(std::iter::repeat(bytes))) {
        let mut bytes = bytes.to_vec();
        // The directory and the small sections are at the start.
        let reach = [600, bytes.len()][case % 2];
        for _ in 0..1 << (case % 13) {
            bytes[rng.usize(32..reach)] = rng.u8(..);
        }
        let checksum = crc32fast::hash(&bytes[32..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        let Ok(model) = Model::read(&bytes[..]) else {
            refused += 1;
            continue;
        };
        opened += 1;
        let mut analyzer = Analyzer::new(&model);
        let target = model.needs_target().then_some(Focus::Chars(40..50));
        let mut reading =
            analyzer.read_in(&[include_str!("fixtures/network-v1.tsv")], &sentira::Context { target, position: None });
        drop((reading.evidence(), reading.sentences()));
    }
    assert!(refused > 0 && opened > 0, "{refused} refused, {opened} opened");
}

#[test]
fn a_table_that_calls_any_character_chinese_does_no_harm() {
    let mut sections = sentira_core::storage::Sections::read(TRAINED[0].0).unwrap();
    let mut blocks = sections.array::<u16>("text.blocks").unwrap().to_vec();
    blocks[0] = blocks['好' as usize / 64];
    sections.set_array("text.blocks", &blocks.into());
    let model = Model::read(&sections.to_bytes()[..]).unwrap();
    for text in ["é!", "é!!", "é 1!", "é, 12!"] {
        let mut analyzer = Analyzer::new(&model);
        assert!(analyzer.read(text).evidence().iter().all(|own| text.contains(own.span.text)));
    }
}

#[test]
fn the_built_in_model_credits_its_sources() {
    let sources = &sentira::builtin().card().sources;
    assert!(sources.iter().any(|source| source.terms == sentira::Terms::Unstated));
    assert!(sources.iter().all(|source| !source.credit.is_empty() && !source.licence.is_empty()));
}
