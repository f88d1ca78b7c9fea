//! Times labelling posts, building a lexicon, and scoring with one.

use std::time::Instant;

use anyhow::Result;

use super::{
    Speed,
    race::{command, peak_megabytes, race, write_lines},
};
use crate::data::{Data, Row};

/// The size of the thesis's English corpus.
const POSTS: usize = 5_200_000;
const LEAST_BYTES: usize = 30_000_000;
/// One word in this many is swapped for another, and one in this many of those is misspelt.
const SWAPPED: usize = 8;
const MISSPELT: usize = 6;

/// Posts that are nearly all different, with a vocabulary that keeps growing as a real one does: the start of
/// one tweet and the end of another with its label, some words changed, and an emoticon.
fn posts(rows: &[Row]) -> impl Iterator<Item = String> {
    let sides = [("negative", ":("), ("positive", ":)")].map(|(label, face)| {
        let own = rows.iter().filter(|row| row.label == label).map(|row| Vec::from_iter(row.text.split_whitespace()));
        (Vec::from_iter(own.filter(|words| !words.is_empty())), face)
    });
    let mut rng = fastrand::Rng::with_seed(0);
    (0..POSTS).map(move |number| {
        let (tweets, face) = &sides[number % 2];
        let [first, second] = [(); 2].map(|()| &tweets[rng.usize(..tweets.len())]);
        let mut post = String::new();
        for &word in first[..first.len().div_ceil(2)].iter().chain(&second[second.len() / 2..]) {
            let other = (rng.usize(..SWAPPED) == 0).then(|| &tweets[rng.usize(..tweets.len())]);
            post += other.map_or(word, |other| other[rng.usize(..other.len())]);
            post.extend((other.is_some() && rng.usize(..MISSPELT) == 0).then(|| rng.lowercase()));
            post.push(' ');
        }
        post + face
    })
}

pub fn lexicon_speed(speed: &Speed, data: &Data) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [labelled, built, small] = ["labelled.jsonl", "built.tsv", "small.tsv"].map(|name| folder.path().join(name));
    let raw = write_lines(folder.path().join("posts.txt"), posts(&data.corpus("en-sentiment140", "train")?))?;
    println!("| {POSTS} posts, {} MB | Seconds | Peak MB |\n|---|--:|--:|", raw.metadata()?.len() / 1_000_000);
    let steps = [
        ("corpus label", command(&speed.sentira, &[&"corpus", &"label", &raw, &"-o", &labelled])),
        ("lexicon build", command(&speed.sentira, &[&"lexicon", &"build", &labelled, &"-o", &built])),
    ];
    for (name, step) in steps {
        let started = Instant::now();
        let megabytes = peak_megabytes(step)?;
        println!("| `{name}` | {:.1} | {megabytes:.0} |", started.elapsed().as_secs_f64());
    }

    let vader = data.folder.join("lexicons/en-vader/original/vader_lexicon.txt.gz");
    let tweets = data.folder.join("corpora/en-sentiment140/train.jsonl.gz");
    race([command(&speed.sentira, &[&"lexicon", &"build", &tweets, &"-o", &small])], 1, folder.path())?;
    let [vader, built, small] = [&vader, &built, &small].map(|path| path.to_string_lossy());
    println!(
        "\n| Texts a second, one thread | vader-sentimental | VADER's lexicon | One built from 200,000 posts | One from 5.2 million | VADER's as an overlay |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, corpus) in [("Tweets", "en-tweeteval-sentiment"), ("Yelp reviews", "en-yelp-10k")] {
        let once = Vec::from_iter(data.corpus(corpus, "train")?.iter().map(|row| row.text.replace(['\n', '\r'], " ")));
        let texts = [&once[..]].repeat(LEAST_BYTES.div_ceil(once.iter().map(String::len).sum())).concat();
        let lines = write_lines(folder.path().join("input.txt"), texts.iter().cloned())?;
        let [alone, usual, large, overlay] =
            [["--model", &vader], ["--model", &small], ["--model", &built], ["--lexicon", &vader]]
                .map(|flags| speed.analyze(&lines, "1", &flags));
        let peer = command(std::env::current_exe()?, &[&"vader", &lines]);
        let [peer, own @ ..] = race([peer, alone, usual, large, overlay], speed.runs, folder.path())?;
        let cells = own.map(|seconds| format!("{:.0} ({:.1}×)", texts.len() as f64 / seconds, peer / seconds));
        println!("| {name} | {:.0} | {} |", texts.len() as f64 / peer, cells.join(" | "));
    }
    Ok(())
}
