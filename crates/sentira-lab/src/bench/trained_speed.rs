//! Times training, and scoring with what it makes, beside scikit-learn, fastText and LIBLINEAR.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use sentira::{Learner, Trainer, builtin, evaluate::predict};

use super::{
    Speed, peers,
    race::{command, peak_megabytes, race, write_lines},
};
use crate::data::{Data, Row, dataset, lines, recipe};

const SCIKIT_LEARN: &str = "crates/sentira-lab/peers/scikit_svm.py";

pub fn trained_speed(speed: &Speed, data: &Data) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bench = Bench { speed, data, folder: folder.path() };
    bench.training()?;
    bench.scoring()?;
    bench.growth()?;
    bench.agreement()
}

struct Bench<'a> {
    speed: &'a Speed,
    data: &'a Data,
    folder: &'a Path,
}

impl Bench<'_> {
    fn write(&self, name: &str, rows: &[Row]) -> Result<PathBuf> {
        write_lines(
            self.folder.join(name),
            rows.iter().map(|row| serde_json::json!({ "text": row.text, "label": row.label }).to_string()),
        )
    }

    fn train(&self, input: &Path, model: &str, options: &str) -> Command {
        let mut command = command(
            &self.speed.sentira,
            &[&"train", &input, &"--label", &"label", &"--quiet", &"-o", &self.folder.join(model)],
        );
        command.args(options.split_whitespace()).stderr(std::process::Stdio::null());
        command
    }

    fn training(&self) -> Result<()> {
        println!(
            "| Training, file to model | Threads | Sentira, s | Peer | Peer, s | Ratio |\n|---|--:|--:|---|--:|--:|"
        );
        let (rows, runs) = (self.data.corpus("en-imdb", "train")?, self.speed.runs);
        let input = self.write("imdb.jsonl", &rows)?;
        let scikit = command("python3", &[&SCIKIT_LEARN, &input, &self.folder.join("scikit.pickle")]);
        let [own, peer] = race([self.train(&input, "model", "--recipe svm --threads 1"), scikit], runs, self.folder)?;
        println!("| IMDb, `--recipe svm` | 1 | {own:.2} | scikit-learn | {peer:.2} | {:.1} |", peer / own);
        for threads in ["1", "2"] {
            let mut fasttext = peers::fasttext_training(&rows, &self.folder.join("fasttext"))?;
            fasttext.args(["-epoch", "15", "-thread", threads]);
            let [own, peer] =
                race([self.train(&input, "model", &format!("--threads {threads}")), fasttext], runs, self.folder)?;
            println!("| IMDb, default | {threads} | {own:.2} | fastText, 15 epochs | {peer:.2} | {:.1} |", peer / own);
        }
        let sample = self.write("sample.jsonl", &self.data.corpus("en-financial-phrasebank", "train")?[..300])?;
        let [own] = race([self.train(&sample, "model", "--threads 1")], runs, self.folder)?;
        println!("| 300 sentences, default | 1 | {own:.2} | | | |");
        Ok(())
    }

    fn scoring(&self) -> Result<()> {
        println!(
            "\n| Texts a second, one thread | fastText | `svm` | × fastText | `words` | × fastText | Default | × fastText |\n|---|--:|--:|--:|--:|--:|--:|--:|"
        );
        let tweets =
            [self.data.corpus("en-sentiment140", "train")?, self.data.corpus("en-tweeteval-sentiment", "train")?]
                .concat();
        let inputs = [
            ("English tweets", "en-tweeteval-sentiment", [&tweets[..], &tweets].concat()),
            ("IMDb reviews", "en-imdb", self.data.corpus("en-imdb", "test")?),
        ];
        for (name, corpus, rows) in inputs {
            let training = self.data.corpus(corpus, "train")?;
            let (input, fasttext) = (
                self.write("train.jsonl", &training)?,
                peers::train_fasttext(&training, &self.folder.join("fasttext"))?,
            );
            let texts = || rows.iter().map(|row| row.text.replace(['\n', '\r'], " "));
            let lines = write_lines(self.folder.join("input.txt"), texts())?;
            let tokenised =
                write_lines(self.folder.join("tokenised.txt"), texts().map(|text| peers::tokenised(&text)))?;
            let analyze = |recipe: &str| {
                ensure!(
                    self.train(&input, recipe, &format!("--recipe {recipe}")).output()?.status.success(),
                    "training failed"
                );
                let mut analyze = self.speed.analyze(&lines, "1", &["--model"]);
                analyze.arg(self.folder.join(recipe));
                Ok(analyze)
            };
            let contenders = [
                command("fasttext", &[&"predict-prob", &fasttext, &tokenised]),
                analyze("svm")?,
                analyze("words")?,
                analyze("default")?,
            ];
            let [peer, own @ ..] = race(contenders, self.speed.runs, self.folder)?;
            let cells = own.map(|seconds| format!("{:.0} | {:.2}", rows.len() as f64 / seconds, peer / seconds));
            println!("| {name} | {:.0} | {} |", rows.len() as f64 / peer, cells.join(" | "));
        }
        Ok(())
    }

    /// No corpus has a million tweets, so each is the first half of one and the second half of another with its label.
    fn growth(&self) -> Result<()> {
        println!(
            "\n| Tweets, default, two threads | Seconds | Microseconds a row | Peak memory, MB |\n|--:|--:|--:|--:|"
        );
        let (real, mut rng) = (self.data.corpus("en-sentiment140", "train")?, fastrand::Rng::with_seed(0));
        let half = |row: &Row, half: usize| {
            let words: Vec<_> = row.text.split(' ').collect();
            [&words[..words.len() / 2], &words[words.len() / 2..]][half].join(" ")
        };
        for count in [250_000, 500_000, 1_000_000] {
            let pairs = std::iter::repeat_with(|| [(); 2].map(|()| &real[rng.usize(..real.len())]))
                .filter(|[a, b]| a.label == b.label);
            let rows: Vec<_> = pairs
                .take(count)
                .map(|[a, b]| Row { text: format!("{} {}", half(a, 0), half(b, 1)), ..a.clone() })
                .collect();
            let train = self.train(&self.write("tweets.jsonl", &rows)?, "model", "--threads 2");
            let started = std::time::Instant::now();
            let (peak, seconds) = (peak_megabytes(train)?, started.elapsed().as_secs_f64());
            println!("| {count} | {seconds:.1} | {:.1} | {peak:.0} |", 1e6 * seconds / count as f64);
        }
        Ok(())
    }

    fn agreement(&self) -> Result<()> {
        println!("\n| Learner | LIBLINEAR's solver | The same label on IMDb's test rows, % |\n|---|---|--:|");
        let [train, test] = ["train", "test"].map(|split| self.data.corpus("en-imdb", split));
        let (count, train) = (test.as_ref().map_or(0, Vec::len), train?);
        let all = dataset(&[train, test?].concat(), None)?;
        let rows = all.rows();
        let (train, test) = rows.split_at(rows.len() - count);
        for (learner, solver) in [(Learner::Svm, "1"), (Learner::HingeSvm, "3"), (Learner::Logistic, "7")] {
            let mut recipe = recipe("svm")?;
            recipe.classifiers[0].learner = learner;
            let trainer = Trainer::new(builtin(), &all, &recipe)?;
            let write = |name: &str, rows: &[usize]| {
                let line = |(vector, &row): (Vec<(usize, f32)>, &usize)| {
                    let features = vector.iter().map(|(feature, value)| format!(" {}:{value}", feature + 1));
                    usize::from(all.targets[row].labels.contains(1)).to_string() + &features.collect::<String>()
                };
                write_lines(self.folder.join(name), trainer.vectors(train, rows).into_iter().zip(rows).map(line))
            };
            let [model, labels] = ["liblinear", "labels"].map(|name| self.folder.join(name));
            let steps = [
                command("liblinear-train", &[&"-q", &"-s", &solver, &write("train.svm", train)?, &model]),
                command("liblinear-predict", &[&"-q", &write("test.svm", test)?, &model, &labels]),
            ];
            for mut step in steps {
                ensure!(
                    step.status().context("cannot run LIBLINEAR; install liblinear-tools")?.success(),
                    "{step:?} failed"
                );
            }
            let own = predict(&trainer.fit(train), &all, test);
            let same = own
                .iter()
                .zip(lines(&labels)?)
                .filter(|(own, peer)| own.predicted.and_then(|own| own.first()) == peer.parse().ok());
            println!(
                "| {} | `-s {solver}` | {:.2} |",
                serde_json::json!(learner).as_str().unwrap_or_default(),
                100.0 * same.count() as f64 / count as f64
            );
            fs::remove_file(labels)?;
        }
        Ok(())
    }
}
