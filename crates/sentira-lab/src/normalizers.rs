//! Builds the built-in normalisers, and reads the sets that they are measured on.

use std::{collections::HashSet, fs, path::Path};

use anyhow::{Context, Result};
use sentira::normalize::{Example, Material, NormalizerCard, read_pairs};

use crate::data::{Data, lines};

/// Each language's corpora, whose train splits make its language model.
const CORPORA: [(&str, &[&str]); 2] = [
    (
        "en",
        &["en-imdb", "en-goemotions", "en-cebab", "en-tweeteval-sentiment", "en-sentiment140", "en-amazon-multidomain"],
    ),
    ("es", &["es-muchocine", "es-cuba-tourism", "es-news-tweets", "es-emoji-tweets", "es-emoevent", "es-xed"]),
];
/// So that long reviews do not drown the posts.
const MOST_BYTES_OF_A_CORPUS: usize = 8_000_000;
const SLURS: [&str; 2] = ["nigg", "whore"];

/// What a built-in normaliser is made from. `lists` is the folder that training/normalizers.sh fills. With
/// `as_annotated`, the English pairs are all taken as they are.
pub fn material(data: &Data, lists: &Path, language: &str, as_annotated: bool) -> Result<Material> {
    let (_, corpora) = CORPORA.iter().find(|own| own.0 == language).context("there is no such normaliser")?;
    let tatoeba = lines(&data.folder.join("parallel/tatoeba/en-es.tsv.gz"))?;
    let side = |line: &String| Some(line.split('\t').nth(usize::from(language == "es"))?.to_owned());
    let mut texts = Vec::from_iter(tatoeba.iter().skip(1).filter_map(side));
    for corpus in *corpora {
        let mut bytes = 0;
        let rows = data.corpus(corpus, "train")?.into_iter().map(|row| row.text);
        texts.extend(rows.take_while(|text| (bytes += text.len(), bytes < MOST_BYTES_OF_A_CORPUS).1));
    }
    let frequency = |line: &String| {
        let (word, count) = line.split_once('\t')?;
        Some((word.to_owned(), count.parse().ok()?))
    };
    let words = lines(&lists.join(format!("{language}.words")))?;
    let others = if language == "es" { edited(data)? } else { examples(data, language, "train")? };
    let mut examples = [examples(data, language, "dev")?, others].concat();
    if language == "en" && !as_annotated {
        leave_alone(&mut examples, &lines(&lists.join("en.british"))?.into_iter().collect());
    }
    let credits = lines(Path::new("training/normalizers/credits.txt"))?;
    let credit = credits.iter().find_map(|line| line.strip_prefix(language)).unwrap_or_default().trim().to_owned();
    Ok(Material {
        card: NormalizerCard { name: format!("sentira-{language}"), credit, ..NormalizerCard::default() },
        frequencies: lines(&lists.join(format!("{language}.counts")))?.iter().filter_map(frequency).collect(),
        rules: fs::read_to_string(format!("training/normalizers/{language}.toml"))?.parse()?,
        texts,
        words,
        examples,
    })
}

/// LexNorm makes British spellings American, and slang a slur. Neither is a correction.
fn leave_alone(examples: &mut [Example], british: &HashSet<String>) {
    for Example { text, pairs } in examples {
        for (bytes, normal) in pairs {
            let typed = &text[bytes.clone()];
            if british.contains(typed) || SLURS.iter().any(|own| normal.starts_with(own)) {
                *normal = typed.to_owned();
            }
        }
    }
}

/// Edited Spanish, whose words all stay. TweetNorm has too few such words to learn caution from.
fn edited(data: &Data) -> Result<Vec<Example>> {
    let treebank = lines(&data.folder.join("treebanks/es-mix/train.conllu.gz"))?;
    let example = |text: &str| {
        let (mut pairs, mut start) = (Vec::new(), 0);
        for piece in text.split_inclusive(|letter: char| !letter.is_alphabetic()) {
            let word = piece.trim_end_matches(|letter: char| !letter.is_alphabetic());
            pairs.extend((word.len() > 1).then(|| (start..start + word.len(), word.to_owned())));
            start += piece.len();
        }
        Example { text: text.to_owned(), pairs }
    };
    // The parts after the news have slips of their own.
    let news = treebank.iter().take_while(|line| !line.starts_with("# sent_id = es_gsd"));
    Ok(news.filter_map(|line| line.strip_prefix("# text = ")).step_by(4).map(example).collect())
}

pub fn build(data: &Data, lists: &Path) -> Result<()> {
    for (language, _) in CORPORA {
        let normalizer = sentira::normalize::train(&material(data, lists, language, false)?)?;
        fs::write(lists.join(format!("{language}.normalizer")), normalizer.to_bytes())?;
    }
    Ok(())
}

/// A split of MultiLexNorm in English, or of TweetNorm in Spanish.
pub fn examples(data: &Data, language: &str, split: &str) -> Result<Vec<Example>> {
    let read = |name: String| lines(&data.folder.join("normalisation").join(name));
    if language == "en" {
        return Ok(read_pairs(&read(format!("en-multilexnorm/{split}.norm.gz"))?.join("\n"))?);
    }
    let marked = read(format!("es-tweetnorm2013/{split}-oov.tsv.gz"))?;
    let example = |line: &String| {
        let (id, text) = line.split_once('\t').context("a tweet has no id")?;
        let rows = || marked.iter().filter_map(|row| row.strip_prefix(id)?.strip_prefix('\t'));
        // The words of a tweet that was deleted have no context.
        let bare = || Vec::from_iter(rows().filter_map(|row| row.split('\t').next())).join(", ");
        let mut example =
            Example { text: if text == "Not Available" { bare() } else { text.into() }, pairs: Vec::new() };
        for row in rows() {
            let [word, class, normal] = Vec::from_iter(row.split('\t'))[..] else { anyhow::bail!("bad row {row:?}") };
            let normal = if class == "0" { normal.replace('_', " ") } else { word.to_owned() };
            let start = find_word(&example, word).unwrap_or_else(|| {
                example.text.extend([" ", word]);
                example.text.len() - word.len()
            });
            example.pairs.push((start..start + word.len(), normal));
        }
        example.pairs.sort_by_key(|own| own.0.start);
        Ok(example)
    };
    read(format!("es-tweetnorm2013/{split}-tweets.tsv.gz"))?.iter().skip(1).map(example).collect()
}

/// Its first place that is not yet paired: as a whole word if it has one.
fn find_word(Example { text, pairs }: &Example, word: &str) -> Option<usize> {
    let is_part = |letter: char| letter.is_alphanumeric() || "@#_".contains(letter);
    let is_whole = |&at: &usize| !text[..at].ends_with(is_part) && !text[at + word.len()..].starts_with(is_part);
    let all = || text.match_indices(word).map(|(at, _)| at);
    let free = || all().filter(|at| !pairs.iter().any(|own| own.0.contains(at)));
    free().find(is_whole).or(free().next()).or(all().next())
}
